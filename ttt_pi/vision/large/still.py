"""Finds and reads a large board in one frame, knowing only how many points it should have."""

from dataclasses import dataclass

from ttt_pi.grid import Grid
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.crowds import find_crowd
from ttt_pi.vision.large.extent import explain_misfit, placements, wrong_size
from ttt_pi.vision.large.growth import MOST_OF_FRAME, find_rulings, share_of_frame
from ttt_pi.vision.large.position import Stones, describe, examine, lines_px
from ttt_pi.vision.large.ruling import Ruling
from ttt_pi.vision.pyramid import Pyramid
from ttt_pi.vision.reading import Reading
from ttt_pi.vision.refusals import Refusal, explain_no_board

MOST_POINTS = 19  # a side
GO_LINES = (13, 15, 19)  # a board with this many is seldom played in its cells


@dataclass(frozen=True, eq=False)
class Finding:
    reading: Reading
    board: Board | None = None  # only once it has been read whole
    stones: Stones | None = None
    is_placed: bool = False  # the lines fit, whatever is on them


def is_large(grid: Grid) -> bool:
    return min(grid.rows, grid.columns) >= 4


def read_large(pyramid: Pyramid, grid: Grid, on_crossings: bool | None) -> Reading:
    return search(pyramid, grid, on_crossings, allow_bowl=True).reading


def search(
    pyramid: Pyramid, grid: Grid, on_crossings: bool | None, allow_bowl: bool = False
) -> Finding:
    """The grid that looks largest is taken for the board."""
    largest, finding = 0.0, None
    for ruling in find_rulings(pyramid):
        share = share_of_frame(ruling.lattice)
        if share < largest:
            continue
        largest, finding = share, _read(pyramid, ruling, grid, on_crossings, allow_bowl)
        if finding.board and share > MOST_OF_FRAME:
            break
    unplaced = not (finding and finding.is_placed)
    if unplaced and on_crossings is not False and (crowd := find_crowd(pyramid)):
        # A block of stones must not pass for the board when lines were seen to reach further.
        crowded = _read(pyramid, crowd, grid, True, allow_bowl)
        if crowded.board and share_of_frame(crowded.board.lattice) > largest:
            return crowded
    return finding or Finding(explain_no_board(pyramid, grid))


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
    if isinstance(found, Refusal):
        return Finding(reading, is_placed=share_of_frame(board.lattice) > MOST_OF_FRAME)
    return Finding(reading, board, found, is_placed=True)


def _meant_for_crossings(pyramid: Pyramid, board: Board, in_cells: Stones | Refusal) -> bool:
    """A size one too small matches the cells of a board that is played on its crossings."""
    if isinstance(in_cells, Stones):
        lines = board.ruling.lattice.extent + 1
        return not in_cells.played and lines[0] == lines[1] and lines[0] in GO_LINES
    on_crossings = examine(pyramid, Board(board.ruling, on_crossings=True))
    return isinstance(on_crossings, Stones) and on_crossings.played
