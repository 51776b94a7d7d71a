"""Looks for white pieces on white paper, which may show only as a crescent of shadow.

With the lines masked out, such a piece is the one thing in a cell that gets darker outwards
along a circle. Summing that round the circle finds it well below the noise of single pixels.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.vision.arrays import DARK_FLOOR, median, quantile, round_brush
from ttt_pi.vision.circles import convolve, ring
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.lines import FAINTEST_STEP
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.relief import relief

CELL_PX = 30
MARGIN = 0.3  # cells
ANY_RADII = (0.26, 0.3, 0.34, 0.38)
SIZE_SHARES = (0.85, 0.94, 1.02)  # of the other pieces' radius; a dome's rim looks smaller
LINE_CLEARANCE = 0.05  # cells, and as many pixels of the frame again as:
LINE_CLEARANCE_PX = 1.2
LEAST_SCORE = 0.18
PER_STATION = 0.07  # about a station's length, as a share of a rim
LEAST_RISE = 0.8  # grey levels per rectified pixel; less is rounding or compression
FAINTEST_SLOPE = 0.006  # per rectified pixel, as a share of the level


@dataclass(frozen=True, eq=False)
class Trace:
    """The best circle in one cell."""

    centre: Array
    radius: float
    score: float  # about the share of the circle that shows
    relief: float  # how much better a piece explains the paper there than light alone


def find_traces(
    pyramid: Pyramid, fit: Fit, taken: list[tuple[Array, float]]
) -> tuple[list[Trace], float]:
    """At most one trace per cell, and the paper's usual slope, which is its noise.

    `taken` are the centres and radii of the pieces already found.
    """
    lattice, grid = fit.lattice, fit.lattice.grid
    board = lattice.rectify(pyramid, np.full(2, -MARGIN), lattice.extent + MARGIN, CELL_PX)
    level = np.log(cv2.transform(board.astype(np.float32), np.full((1, 3), 1 / 3)) + DARK_FLOOR)
    bare = bare_paper(
        fit, taken, CELL_PX, MARGIN, LINE_CLEARANCE + LINE_CLEARANCE_PX / lattice.pitch_px
    )
    slopes = [cv2.Sobel(level, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (1, 0)]
    # Sheen and soft shadows slope the same way over a wide area; a rim does not.
    slopes = [slope - _wide_mean(slope, bare) for slope in slopes]
    steepness = cv2.magnitude(*slopes)
    grain = median(steepness[bare > 0])
    knee = max(2.5 * grain, FAINTEST_SLOPE, LEAST_RISE / math.exp(median(level)))
    scale = bare / np.sqrt(steepness * steepness + knee * knee)
    field = (cv2.dft(slopes[0] * scale), cv2.dft(slopes[1] * scale))
    radii: tuple[float, ...] = ANY_RADII
    if taken:
        usual = median(np.array([radius for _, radius in taken]))
        radii = tuple(round(usual * share * CELL_PX * 2) / 2 / CELL_PX for share in SIZE_SHARES)
    # The mask leaves less of a circle that nearly fills its cell.
    gains = [1 + 10 * max(radius - 0.38, 0) for radius in radii]
    scores = np.array(
        [_circle_scores(field, r * CELL_PX) * g for r, g in zip(radii, gains, strict=True)]
    )
    scores += _line_scores(fit, taken, level, radii[1])
    traces, inset = [], round(MARGIN * CELL_PX)
    for cell in range(grid.cell_count):
        row, column = grid.row_column(cell)
        top, left = inset + row * CELL_PX, inset + column * CELL_PX
        tile = scores[:, top : top + CELL_PX, left : left + CELL_PX]
        size, y, x = np.unravel_index(tile.argmax(), tile.shape)
        centre = np.array([column + (x + 0.5) / CELL_PX, row + (y + 0.5) / CELL_PX])
        if (score := float(tile.max())) > LEAST_SCORE:
            standing = relief(level, bare, complex(left + x, top + y), radii[size] * CELL_PX)
            traces.append(Trace(centre, radii[size], score, standing))
    return traces, grain


def _circle_scores(field: tuple[Array, Array], radius_px: float) -> Array:
    """The mean inward slope round each circle, less the net slope along it.

    A rim slopes only inwards. A straight shadow that slopes inwards on one side of a circle
    slopes along it at the ends of that side, and so cancels itself.
    """
    shape = field[0].shape
    (plain, _), (cosine, sine) = ring(shape, radius_px, 0), ring(shape, radius_px, 2)
    along = convolve(field, (plain - cosine, -sine)), convolve(field, (-sine, plain + cosine))
    return np.asarray(convolve(field, ring(shape, radius_px, 1)) - 0.6 * cv2.magnitude(*along))


def _line_scores(fit: Fit, taken: list[tuple[Array, float]], level: Array, radius: float) -> Array:
    """For each centre, how well the lines agree: a piece hides those that run under it."""
    stations = fit.lines.stations
    lines = np.split(fit.strength, np.flatnonzero(np.diff(stations.line)) + 1)
    usual = np.array([quantile(line, 0.7) for line in lines])[stations.line]
    telling = usual > 1.5 * FAINTEST_STEP
    for centre, other in taken:
        telling &= np.hypot(*(stations.points - centre).T) > other + 0.1 + 2 / fit.lattice.pitch_px
    hidden = 1 - np.minimum(fit.strength[telling] / usual[telling], 1)
    votes = np.zeros_like(level)
    x, y = ((stations.points[telling] + MARGIN) * CELL_PX).astype(int).T
    # A line also fades against a dark table, but only a piece makes it as light as the paper.
    hidden *= level[y, x] > cv2.dilate(level, np.ones((9, 9), np.uint8))[y, x] - 0.25
    votes[y, x] = PER_STATION * (hidden - 0.25)
    cover = round_brush(radius * CELL_PX, softness_px=2.5)
    return np.asarray(cv2.filter2D(votes, -1, cover, borderType=cv2.BORDER_CONSTANT))


def _wide_mean(slope: Array, bare: Array) -> Array:
    gentle = np.clip(slope, -0.02, 0.02) * bare
    return np.asarray(cv2.blur(gentle, (7, 7)) / (cv2.blur(bare, (7, 7)) + 0.05))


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
        x, y = np.rint((centre * cell_px + inset - 0.5) * 16).astype(int)
        cv2.circle(
            mask, (int(x), int(y)), round((radius + clearance) * cell_px * 16), (0,), -1, shift=4
        )
    return mask.astype(np.float32)
