"""Where circles of a piece's size may be, from the direction of edges alone.

Contrast is divided out and its sign ignored, so white on white scores like black on white.
"""

from functools import lru_cache

import cv2
import numpy as np

from ttt_pi.vision.arrays import median
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Array, Pyramid

CELL_PX = 20
RADII = (0.18, 0.23, 0.29, 0.36, 0.43)  # in cells; the contest's pieces are 0.31 to 0.38
SMALL = 2  # how many of those are small, and so more often met by chance
SMALL_HANDICAP, HIDES_SMALL = 0.1, 0.58
RING_WIDTH_PX = 0.6
MIN_SCORE, MIN_SCORE_ON_BOARD = 0.32, 0.24
MAX_CIRCLES = 40


def find_circles(
    pyramid: Pyramid, lattice: Lattice, low: Array, high: Array, mask_lines: bool = True
) -> tuple[Array, Array, Array]:
    """Centres, radii and scores (1 is a perfect circle) between two corners, best first."""
    columns, rows = (cv2.getOptimalDFTSize(round(side * CELL_PX)) for side in high - low)
    shape = (rows, columns)
    low, high = _in_view(pyramid, lattice, low, high)
    table = lattice.rectify(pyramid, low, high, CELL_PX)
    field = edge_directions(table)
    if mask_lines:
        _erase_lines(field, lattice, low)
    padding = (0, rows - table.shape[0], 0, columns - table.shape[1], cv2.BORDER_CONSTANT)
    cosine, sine = (cv2.dft(cv2.copyMakeBorder(part, *padding)) for part in field)
    scores = np.array([convolve((cosine, sine), ring(shape, r * CELL_PX, 2)) for r in RADII])
    # A highlight or a washer is a small circle within a piece, and must not hide it.
    large, neighbourhood = scores[SMALL:].max(axis=0), np.ones((7, 7), np.uint8)
    scores[:SMALL] *= cv2.dilate(large, neighbourhood) < HIDES_SMALL
    best = np.maximum(large, scores[:SMALL].max(axis=0) - SMALL_HANDICAP)
    peaks = (best >= cv2.dilate(best, neighbourhood)) & (best > MIN_SCORE_ON_BOARD)
    y, x = np.divmod(np.flatnonzero(peaks), shape[1])
    centres = low + (np.column_stack([x, y]) + 0.5) / CELL_PX
    found = scores[:, y, x]
    weights = np.maximum(found - 0.8 * found.max(axis=0), 0)
    radii, merit = np.array(RADII) @ weights / weights.sum(axis=0), found.max(axis=0)
    if len(centres):
        merit = merit * pyramid.holds(lattice.to_pixels(centres))
    # However cluttered the table, circles on the board come first.
    on_board = ((centres > 0) & (centres < lattice.extent)).all(axis=1)
    order = np.argsort(-merit - on_board)[:MAX_CIRCLES]
    order = order[(merit > np.where(on_board, 0, MIN_SCORE))[order]]
    return centres[order], radii[order], merit[order]


def _in_view(pyramid: Pyramid, lattice: Lattice, low: Array, high: Array) -> tuple[Array, Array]:
    """The corners drawn in, by whole rectified pixels, to about what the frame shows."""
    step = 0.5
    points = (
        np.mgrid[low[0] : high[0] + step : step, low[1] : high[1] + step : step].reshape(2, -1).T
    )
    seen = points[pyramid.holds(lattice.to_pixels(points))]
    if not len(seen):
        return low, high
    return np.maximum(low, seen.min(axis=0) - step), np.minimum(high, seen.max(axis=0) + step)


def edge_directions(image: Array) -> tuple[Array, Array]:
    """Cosine and sine of twice the gradient's direction, fading to nothing within the noise."""
    xx, yy, xy = np.zeros((3, *image.shape[:2]), np.float32)
    for channel in cv2.split(image):
        across, down = (cv2.Scharr(channel, cv2.CV_32F, dx, 1 - dx, scale=1 / 32) for dx in (1, 0))
        cv2.accumulateSquare(across, xx)
        cv2.accumulateSquare(down, yy)
        cv2.accumulateProduct(across, down, xy)
    energy = xx + yy
    scale = 1 / (energy + max(4 * median(energy[::5, ::5]), 1.0))
    return (xx - yy) * scale, 2 * xy * scale


def _erase_lines(field: tuple[Array, Array], lattice: Lattice, low: Array) -> None:
    """The four sides of an empty cell would otherwise pass for a circle."""
    left, top = np.rint(-low * CELL_PX).astype(int)
    right, bottom = np.rint((lattice.extent - low) * CELL_PX).astype(int)
    cosine = field[0]
    for x in range(left, right + 1, CELL_PX):
        band = cosine[max(top, 0) : bottom, max(x - 2, 0) : max(x + 2, 0)]
        np.minimum(band, 0, out=band)
    for y in range(top, bottom + 1, CELL_PX):
        band = cosine[max(y - 2, 0) : max(y + 2, 0), max(left, 0) : right]
        np.maximum(band, 0, out=band)


def convolve(fields: tuple[Array, Array], kernels: tuple[Array, Array]) -> Array:
    """The sum of two convolutions, given the spectra of all four pictures."""
    first, second = (cv2.mulSpectrums(a, b, 0) for a, b in zip(fields, kernels, strict=True))
    return cv2.idft(first + second, flags=cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT)


@lru_cache(maxsize=64)
def ring(shape: tuple[int, ...], radius_px: float, harmonic: int) -> tuple[Array, Array]:
    """The spectra of a ring weighted by the cosine and by the sine of (harmonic × bearing)."""
    reach_px = round(radius_px + 5 * RING_WIDTH_PX)
    y, x = np.mgrid[-reach_px : reach_px + 1, -reach_px : reach_px + 1]
    phase = harmonic * np.arctan2(y, x)
    band = np.exp(-0.5 * ((np.hypot(x, y) - radius_px) / RING_WIDTH_PX) ** 2)
    cosine, sine = np.zeros((2, *shape), np.float32)
    for kernel, wave in ((cosine, np.cos), (sine, np.sin)):
        kernel[y % shape[0], x % shape[1]] = band / band.sum() * wave(phase)
    return cv2.dft(cosine), cv2.dft(sine)
