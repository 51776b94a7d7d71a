"""Finds and reads a large board in one frame, knowing only how many points it should have."""

from dataclasses import dataclass

from ttt_pi.game.colour import Colour
from ttt_pi.grid import Grid
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.crowds import find_crowd
from ttt_pi.vision.large.extent import explain_misfit, placements, wrong_size
from ttt_pi.vision.large.growth import MOST_OF_FRAME, find_rulings, share_of_frame
from ttt_pi.vision.large.position import Stones, describe, examine, lines_px
from ttt_pi.vision.large.ruling import Ruling, crossings
from ttt_pi.vision.pyramid import Pyramid
from ttt_pi.vision.reading import Reading
from ttt_pi.vision.refusals import Refusal, explain_no_board

MOST_POINTS = 19  # a side
CRISP = 0.5  # the share of its crossings that show on a plain grid
GO_LINES = (13, 15, 19)  # a board with this many is seldom played in its cells


@dataclass(frozen=True, eq=False)
class Finding:
    reading: Reading
    board: Board | None = None  # only once it has been read whole
    stones: Stones | None = None


def is_large(grid: Grid) -> bool:
    return min(grid.rows, grid.columns) >= 4


def read_large(pyramid: Pyramid, grid: Grid, on_crossings: bool | None) -> Reading:
    return search(pyramid, grid, on_crossings, allow_bowl=True).reading


def search(
    pyramid: Pyramid, grid: Grid, on_crossings: bool | None, allow_bowl: bool = False
) -> Finding:
    """The grid that shows the most is taken for the board."""
    most, finding, best = 0.0, Finding(explain_no_board(pyramid, grid)), None
    for ruling in find_rulings(pyramid):
        # The grain of a table can pass for a grid, but for one with few crossings.
        share, crisp = share_of_frame(ruling.lattice), ruling.meets.mean()
        if share * crisp > most and not (finding.board and crisp < CRISP):
            most, best = share * crisp, ruling
            finding = _read(pyramid, ruling, grid, on_crossings, allow_bowl)
            if finding.board and share > MOST_OF_FRAME:
                return finding
    if on_crossings is False or most > MOST_OF_FRAME * CRISP or not (crowd := find_crowd(pyramid)):
        return finding
    if share_of_frame(crowd.lattice) < most or (best and _covers(best, crowd)):
        return finding
    crowded = _read(pyramid, crowd, grid, True, allow_bowl)
    # Empty cells are a little round too, and would all be white.
    fewer = min(map(crowded.reading.cells.count, Colour))
    return crowded if fewer > 0.15 * grid.cell_count else finding


def _covers(ruling: Ruling, crowd: Ruling) -> bool:
    """Whether plain crossings show over much of where the stones were taken to hide them."""
    points = crowd.lattice.to_board(
        ruling.lattice.to_pixels(crossings(ruling.lattice)[ruling.meets])
    )
    inside = ((points > 0) & (points < crowd.lattice.extent)).all(axis=1)
    return bool(inside.sum() > CRISP * crowd.lattice.grid.cell_count)


def _read(
    pyramid: Pyramid, ruling: Ruling, grid: Grid, on_crossings: bool | None, allow_bowl: bool
) -> Finding:
    boards = placements(pyramid, ruling, grid, on_crossings)
    if len(boards) != 1:
        refusal = explain_misfit(pyramid, ruling, grid)
        return Finding(Reading(refusal.status, refusal.reason, lines_px=lines_px(ruling.lattice)))
    board = boards[0]
    found = examine(pyramid, board, allow_bowl=allow_bowl)
    if (
        on_crossings is None
        and not board.on_crossings
        and _meant_for_crossings(pyramid, board, found)
    ):
        found = wrong_size(board.ruling.lattice, grid)
    reading = describe(board, found)
    return Finding(reading) if isinstance(found, Refusal) else Finding(reading, board, found)


def _meant_for_crossings(pyramid: Pyramid, board: Board, in_cells: Stones | Refusal) -> bool:
    """A size one too small matches the cells of a board that is played on its crossings."""
    if isinstance(in_cells, Stones):
        lines = board.ruling.lattice.extent + 1
        return not in_cells.played and lines[0] == lines[1] and lines[0] in GO_LINES
    on_crossings = examine(pyramid, Board(board.ruling, on_crossings=True))
    return isinstance(on_crossings, Stones) and on_crossings.played
