"""Finds and reads a large board in one frame, knowing only how many points it should have."""

from dataclasses import dataclass

from ttt_pi.grid import Grid
from ttt_pi.vision.large.board import Board, placements, runs_on
from ttt_pi.vision.large.growth import find_rulings
from ttt_pi.vision.large.position import Stones, describe, examine
from ttt_pi.vision.large.ruling import Ruling
from ttt_pi.vision.pyramid import Pyramid
from ttt_pi.vision.reading import Reading, Status
from ttt_pi.vision.refusals import explain_no_board


@dataclass(frozen=True, eq=False)
class Finding:
    reading: Reading
    board: Board | None = None  # only once it has been read whole
    stones: Stones | None = None


def is_large(grid: Grid) -> bool:
    return min(grid.rows, grid.columns) >= 4


def read_large(pyramid: Pyramid, grid: Grid, on_crossings: bool | None) -> Reading:
    return search(pyramid, grid, on_crossings).reading


def search(pyramid: Pyramid, grid: Grid, on_crossings: bool | None) -> Finding:
    """Reads the first grid that fits. Failing that, explains the one that looks most like a board."""
    refusals: list[tuple[float, Reading]] = []
    for ruling in find_rulings(pyramid):
        finding = _try(pyramid, ruling, grid, on_crossings)
        if finding.board:
            return finding
        area_px = ruling.lattice.grid.cell_count * ruling.lattice.pitch_px**2
        refusals.append((area_px, finding.reading))
        if finding.reading.lines_px and ruling.lattice.grid.cell_count >= (grid.rows - 1) * (
            grid.columns - 1
        ):
            break
    if not refusals:
        return Finding(explain_no_board(pyramid, grid))
    return Finding(max(refusals, key=lambda refused: refused[0])[1])


def _try(pyramid: Pyramid, ruling: Ruling, grid: Grid, on_crossings: bool | None) -> Finding:
    boards = placements(pyramid, ruling, grid, on_crossings)
    results = [(board, examine(pyramid, board)) for board in boards if not runs_on(pyramid, board)]
    read = [(board, found) for board, found in results if isinstance(found, Stones)]
    if len(read) == 1:
        return Finding(describe(*read[0]), *read[0])
    if results and not read:
        return Finding(describe(*results[0]))
    lines = ruling.lattice.grid
    return Finding(Reading(Status.NO_BOARD, f"{lines.rows + 1} × {lines.columns + 1} lines"))
