"""Reads a board that has been found: is it really there, and what lies on and around it?"""

from dataclasses import dataclass, replace

import numpy as np

from ttt_pi.game.colour import EMPTY
from ttt_pi.vision.board.board import Board, grid_lines
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.piece_set import PieceSet
from ttt_pi.vision.pieces.faces import as_pieces, measured
from ttt_pi.vision.pieces.network import DISC_KINDS, Kind
from ttt_pi.vision.pieces.survey import Survey, Things, survey_table
from ttt_pi.vision.pieces.verdict import DOUBT, PRESENT, Contents, Setting, judge
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.reading import Pixel, Reading, Status
from ttt_pi.vision.refusals import Refusal, explain_no_board
from ttt_pi.words import Message

SPARES_REACH = 3.9  # cells beyond the board
BOARD_ONLY = 0.5
STEPS_DRAWN = 6
IN_VIEW = {True: 0.2, False: 0.3}  # cells round each point: on crossings, or not
LINES_SHOWN = 0.62  # the least share of a board's lines that show where nothing lies on them


@dataclass(frozen=True)
class Look:
    """How a board is to be examined."""

    reach: float = SPARES_REACH
    allow_bowl: bool = False
    is_new: bool = False  # just found, and not followed from the frame before
    is_still: bool = True  # or else the next frame will be a better second look
    carefully: bool = False


def examine(pyramid: Pyramid, board: Board, pieces: PieceSet, look: Look) -> Contents | Refusal:
    """What is in doubt gets a second and more careful look."""
    found = _examine(pyramid, board, pieces, look)
    if found.is_close and look.is_still:
        return _examine(pyramid, board, pieces, replace(look, carefully=True))
    return found


def _examine(pyramid: Pyramid, board: Board, pieces: PieceSet, look: Look) -> Contents | Refusal:
    lattice, reach = board.lattice, min(look.reach, 1.0) if pieces.are_marks else look.reach
    survey = survey_table(pyramid, lattice, board.lines, board.on_crossings, reach, look.carefully)
    if not _lines_show(pyramid, board, survey):
        return explain_no_board(pyramid, lattice.grid)
    things, is_cut_off = _worth_measuring(pyramid, lattice, survey.things)
    if look.reach > BOARD_ONLY and not pieces.are_marks:
        things = measured(pyramid, lattice, things, lattice.lean(things.centres))
    survey = replace(survey, things=things)
    setting = Setting(
        lattice.grid, board.on_crossings, pieces, look.allow_bowl, widening=board.widening
    )
    found = judge(survey, lattice.lean(survey.things.centres), setting)
    is_covered = isinstance(found, Refusal) and found.status is Status.OBSTRUCTED
    is_bare = isinstance(found, Contents) and not found.points and not pieces.are_marks
    corners = lattice.outline(IN_VIEW[board.on_crossings] - 0.5)
    is_in_view = pyramid.holds(lattice.to_pixels(corners)).all() and not is_cut_off
    # With no sign of a game on it, a doubtful grid is more likely to be clutter.
    if look.is_new and (is_covered or is_bare) and not _has_spares(survey.things):
        uncovered = survey.chances_at(board.stations[0])[:, Kind.FOREIGN] < 0.5
        if (is_covered and not is_in_view) or not board.is_plainly_ruled(uncovered):
            return explain_no_board(pyramid, lattice.grid)
    # A hand can make the fit miss the board, and then it is the hand that must go.
    if not is_in_view and (not is_covered or board.can_be_followed(was_read=True)):
        return Refusal(Status.UNSURE, Message("vision.out_of_view"))
    return found


def _lines_show(pyramid: Pyramid, board: Board, survey: Survey) -> bool:
    """Clutter can pass for part of a grid. On a real one, each gap has something lying in it."""
    stations, seen = board.stations
    missing = stations[~seen]
    if not len(missing):
        return True
    things = survey.things
    discs = things.chances[:, DISC_KINDS].sum(axis=1) > 0.5
    apart = np.abs((missing @ (1, 1j))[:, None] - things.centres[discs] @ (1, 1j))
    excused = (apart < things.radii[discs] + 0.12).any(axis=1)
    excused |= survey.chances_at(missing)[:, Kind.FOREIGN] > 0.5
    excused |= ~pyramid.holds(board.lattice.to_pixels(missing))
    return bool(seen.sum() >= LINES_SHOWN * (len(seen) - excused.sum()))


def _has_spares(things: Things) -> bool:
    """Whether a set of pieces lies about, of a size that suits the grid."""
    is_disc = things.chances[:, DISC_KINDS].sum(axis=1) > PRESENT
    return bool(np.count_nonzero(is_disc & (np.abs(things.radii - 0.33) < 0.08)) >= 3)


def _worth_measuring(pyramid: Pyramid, lattice: Lattice, things: Things) -> tuple[Things, bool]:
    """Not those past the frame's edge, where all is streaks, nor faint dark ones beside the board.

    It also says whether that leaves out a tall piece, which leans out of the frame from its point.
    """
    if not len(things.radii):
        return things, False
    in_frame = pyramid.holds(lattice.to_pixels(things.centres))
    on_board = ((things.centres > 0) & (things.centres < lattice.extent)).all(axis=1)
    is_likely = things.chances.sum(axis=1) > DOUBT
    is_white = things.chances.argmax(axis=1) == Kind.WHITE  # its rim may yet prove it
    is_cut_off = bool((on_board & is_likely & ~in_frame).any())
    return things[in_frame & (on_board | is_likely | is_white)], is_cut_off


def describe(board: Board | None, found: Contents | Refusal) -> Reading:
    """What `examine` found, in the frame's pixels."""
    if isinstance(found, Refusal):
        refused = Reading(found.status, found.reason)
        if board and found.status is not Status.NO_BOARD:
            return replace(refused, lines_px=_lines_px(board.lattice, board.drawn_lines))
        if found.lines:
            return replace(refused, lines_px=_lines_px(found.lines, grid_lines(found.lines.extent)))
        return refused
    assert board
    lattice = board.lattice
    every = as_pieces(found, lattice)
    placed = {piece.cell: piece for piece in every if piece.cell is not None}
    spares = [piece for piece in every if piece.cell is None]
    cells = range(lattice.grid.cell_count)
    return Reading(
        Status.OK,
        cells="".join(placed[cell].colour if cell in placed else EMPTY for cell in cells),
        angle_deg=lattice.angle_deg,
        centres_px=tuple((x, y) for x, y in lattice.to_pixels(board.points).tolist()),
        pieces=tuple(placed[cell] for cell in sorted(placed)),
        spares=tuple(sorted(spares, key=lambda spare: (spare.colour, spare.centre_px[1]))),
        lines_px=_lines_px(lattice, board.drawn_lines),
        hidden=tuple(found.hidden),
    )


def _lines_px(lattice: Lattice, lines: Array) -> tuple[tuple[Pixel, ...], ...]:
    """In several steps each, since a lens bends them."""
    points = lattice.to_pixels(np.linspace(lines[:, 0], lines[:, 1], STEPS_DRAWN + 1, axis=1))
    return tuple(tuple((x, y) for x, y in line) for line in points.tolist())
