"""Why a frame cannot be read, for boards of any size."""

from dataclasses import dataclass

from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import quantile
from ttt_pi.vision.pyramid import Pyramid
from ttt_pi.vision.reading import Reading, Status

# These describe the sensor's range, not any scene: outside them there is nothing left to measure.
NEARLY_BLACK, NEARLY_CLIPPED = 20, 250


@dataclass(frozen=True)
class Refusal:
    status: Status
    reason: str


def explain_no_board(pyramid: Pyramid, grid: Grid) -> Reading:
    levels = pyramid.level(pyramid.level_within(100)).max(axis=2).ravel()
    if quantile(levels, 0.95) < NEARLY_BLACK:
        return Reading(Status.NO_BOARD, "too dark: add light, or uncover the lens")
    if quantile(levels, 0.2) > NEARLY_CLIPPED:
        return Reading(Status.NO_BOARD, "too bright: lower the exposure")
    return Reading(
        Status.NO_BOARD,
        f"no {grid.rows} × {grid.columns} grid in view: put the whole board under the camera",
    )
