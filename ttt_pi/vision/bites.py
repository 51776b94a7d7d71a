"""A white piece that is lost against white paper still bites into the lines that it lies on."""

import cv2
import numpy as np

from ttt_pi.vision.arrays import quantile, round_brush
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.lines import CELL_PX, FAINTEST_STEP, OFFSETS_PX
from ttt_pi.vision.pyramid import Array

PER_STATION = 0.07  # about a station's length, as a share of a rim
CLEAR_BORDER = 0.1  # in contrast
BESIDE_LINE = 0.08  # cells within which ink is a line's own


def bite_scores(
    fit: Fit,
    taken: list[tuple[Array, float]],
    level: Array,
    stations_px: Array,
    radius_px: float,
) -> Array:
    """For each centre, how much ink is missing under a piece there; below 0 where lines show.

    `level` is the log of the board's lightness from above, and `taken` the known pieces.
    """
    stations = fit.lines.stations
    free = np.ones_like(fit.seen)
    for centre, radius in taken:
        free &= np.hypot(*(stations.points - centre).T) > radius + 0.1 + 2 / fit.lattice.pitch_px
    border = stations.outward != 0
    bare_edge = border & ~fit.lines.inked[border].any()
    # A border says nothing if it is lost in blur, or shows only against the spares that touch it.
    clear_border = _by_line(fit, fit.strength * (free | ~bare_edge), 0.3) > CLEAR_BORDER
    clear_line = _by_line(fit, fit.strength, 0.7) > 1.5 * FAINTEST_STEP
    telling = free & np.where(border, clear_border, clear_line)
    ink = np.where(bare_edge, fit.strength, _ink(fit))
    hidden = 1 - np.minimum(ink / (_by_line(fit, ink, 0.55) + 1e-6), 1)[telling]
    x, y = stations_px[telling].astype(int).T
    # A line also fades against a dark table, but only a piece makes it as light as the paper.
    hidden *= level[y, x] > cv2.dilate(level, np.ones((9, 9), np.uint8))[y, x] - 0.25
    votes = np.zeros_like(level)
    votes[y, x] = PER_STATION * (hidden - 0.25)
    cover = round_brush(radius_px, softness_px=2.5)
    return np.asarray(cv2.filter2D(votes, -1, cover, borderType=cv2.BORDER_CONSTANT))


def _ink(fit: Fit) -> Array:
    """Summed across the line at each station, so that one which is only narrowed has less."""
    near = np.abs(OFFSETS_PX / CELL_PX - fit.bends[:, None]) < fit.lines.half_width + BESIDE_LINE
    return np.asarray((fit.lines.ridge * near).sum(axis=1))


def _by_line(fit: Fit, values: Array, share: float) -> Array:
    """For each station, this quantile of the values along its line."""
    line = fit.lines.stations.line
    along = np.split(values, np.flatnonzero(np.diff(line)) + 1)
    return np.asarray(np.array([quantile(each, share) for each in along])[line])
