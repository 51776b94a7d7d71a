"""Finds and reads a large board in one frame."""

from ttt_pi.grid import Grid
from ttt_pi.vision.pyramid import Pyramid
from ttt_pi.vision.reading import Reading, Status


def is_large(grid: Grid) -> bool:
    return min(grid.rows, grid.columns) >= 4


def read_large(pyramid: Pyramid, grid: Grid, on_crossings: bool | None) -> Reading:
    return Reading(Status.NO_BOARD, "large boards cannot be read yet")
