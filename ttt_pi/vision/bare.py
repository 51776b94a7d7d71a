"""Where the board's own paper should show."""

import cv2
import numpy as np

from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.pyramid import Array


def bare_paper(
    fit: Fit, taken: list[tuple[Array, float]], cell_px: int, margin: float, clearance: float
) -> Array:
    """1 where a rectified picture of the board should show paper, clear of lines and pieces."""
    grid, stations = fit.lattice.grid, fit.lines.stations
    inset = round(margin * cell_px)
    mask = np.zeros((grid.rows * cell_px + 2 * inset, grid.columns * cell_px + 2 * inset), np.uint8)
    mask[inset : len(mask) - inset, inset : mask.shape[1] - inset] = 1
    points = stations.points + np.eye(2)[stations.axis] * fit.bends[:, None]
    fixed = np.rint((points * cell_px + inset - 0.5) * 16).astype(np.int32)
    lines = np.split(fixed, np.flatnonzero(np.diff(stations.line)) + 1)
    width_px = max(round(2 * (min(fit.lines.half_width, 0.08) + clearance) * cell_px) - 1, 1)
    cv2.polylines(mask, lines, False, (0,), width_px, shift=4)
    for centre, radius in taken:
        x, y = (round((at * cell_px + inset - 0.5) * 16) for at in centre.tolist())
        cv2.circle(mask, (x, y), round((radius + clearance) * cell_px * 16), (0,), -1, shift=4)
    return mask.astype(np.float32)
