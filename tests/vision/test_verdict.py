"""What is made of things that the network half sees."""

import numpy as np
import pytest

from ttt_pi.grid import Grid
from ttt_pi.vision.piece_set import PieceSet
from ttt_pi.vision.pieces.network import ON_BOARD, Kind
from ttt_pi.vision.pieces.survey import Survey, Things
from ttt_pi.vision.pieces.verdict import Contents, Setting, judge

WHITE, PINK = (200, 200, 200), (150, 120, 200)
IN_CELL, BESIDE = (1.5, 1.5), (4.5, 2.5)


def points_of(paper, at, kind, chance, rim, cable=0.0):
    """Beside a plain white spare. None if the board is refused."""
    picture, plan = np.full((96, 96, 3), WHITE, np.uint8), np.zeros((96, 96), np.uint8)
    picture[:54, :54], plan[:54, :54] = paper, ON_BOARD
    chances = np.zeros((2, len(Kind)))
    chances[0, Kind.WHITE], chances[1, kind] = 1, chance
    centres, is_solid = np.array([(4.5, 0.5), at]), np.ones(2, bool)
    things = Things(centres, np.full(2, 0.34), chances, np.array([1, rim]), is_solid)
    squares = np.zeros((len(Kind), 24, 24))
    squares[Kind.FOREIGN, 2] = cable
    survey = Survey(picture, plan, np.zeros(2), 18, squares, things)
    found = judge(survey, np.zeros((2, 2)), Setting(Grid(), False, PieceSet()))
    return found.points[1:] if isinstance(found, Contents) else None


@pytest.mark.parametrize(
    ("paper", "chance", "rim", "points"),
    [
        (WHITE, 0.9, 0.0, None),
        (WHITE, 0.45, 0.0, None),
        (WHITE, 0.9, 0.6, [4]),
        (WHITE, 0.99, 0.0, [4]),
        (PINK, 0.9, 0.0, []),
        (PINK, 0.85, 0.5, []),
    ],
)
def test_a_doubtful_white_piece_needs_a_rim_and_cannot_hide_on_coloured_paper(
    paper, chance, rim, points
):
    assert points_of(paper, IN_CELL, Kind.WHITE, chance, rim) == points


@pytest.mark.parametrize(
    ("kind", "chance", "rim", "is_spare"),
    [
        (Kind.BLACK, 0.8, 0.45, False),
        (Kind.BLACK, 0.55, 1.0, True),
        (Kind.WHITE, 0.8, 0.45, True),
        (Kind.WHITE, 1.0, 0.0, False),
    ],
)
def test_a_spare_is_judged_by_its_chance_and_its_rim_together(kind, chance, rim, is_spare):
    assert points_of(WHITE, BESIDE, kind, chance, rim) == [None] * is_spare


@pytest.mark.parametrize(("cable", "points"), [(0.45, None), (0.2, [4])])
def test_a_thin_cable_counts_by_its_length(cable, points):
    assert points_of(PINK, IN_CELL, Kind.BLACK, 1.0, 1.0, cable) == points
