"""Where the table shows circles of one size, which is then the size of the stones."""

from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.vision.arrays import peak_position
from ttt_pi.vision.circles import convolve, ring
from ttt_pi.vision.large.ruling import CELL_PX
from ttt_pi.vision.large.surface import REACH, Surface
from ttt_pi.vision.pyramid import Array

RADII = np.array([0.27, 0.32, 0.37, 0.42, 0.47, 0.52])  # in cells
USUAL = 3
# Scores. A perfect circle's is 1.
LEAST_SCORE = 0.2
SOME_CIRCLE = 0.27  # will do for a stone that other signs vouch for
FAINT_CIRCLE = 0.33  # may be a white stone on a white board
PLAIN_CIRCLE = 0.4
CLEAR_CIRCLE = 0.5  # is something, even where the lines show
WHOLE_CIRCLE = 0.66  # needs all of its rim
MOST_CIRCLES = 500


@dataclass(frozen=True, eq=False)
class Rounds:
    radius: float
    centres: Array
    scores: Array


class RingScores:
    """How well a circle about each pixel follows a picture's edges."""

    def __init__(self, edges: tuple[Array, Array]) -> None:
        self._height, self._width = height, width = edges[0].shape
        self._shape = (cv2.getOptimalDFTSize(height), cv2.getOptimalDFTSize(width))
        padding = (0, self._shape[0] - height, 0, self._shape[1] - width, cv2.BORDER_CONSTANT)
        cosine, sine = (cv2.dft(cv2.copyMakeBorder(part, *padding)) for part in edges)
        self._spectra = (cosine, sine)

    def at(self, radius_px: float) -> Array:
        scores = convolve(self._spectra, ring(self._shape, round(radius_px, 1), 2))
        return scores[: self._height, : self._width]


def find_rounds(surface: Surface, radius: float | None = None) -> Rounds:
    """Without a `radius`, it is the one that the roundest circles have."""
    rings = RingScores(surface.edges)
    possible = np.ones(surface.picture.shape[:2], np.float32)
    if not surface.board.on_crossings:
        # The gap among four stones is round too, but a stone there would hide the crossing.
        bare = np.argwhere(surface.board.ruling.arms.sum(axis=2) >= 2)[:, ::-1]
        possible[surface.discs(bare, 0.25)] = 0

    def scores_at(radius: float) -> Array:
        return np.asarray(rings.at(radius * CELL_PX) * possible)

    def in_cells(scores: Array) -> tuple[Array, Array]:
        pixels, heights = peaks(scores)
        return pixels / CELL_PX - REACH, heights

    if radius is not None:
        return Rounds(radius, *in_cells(scores_at(radius)))
    maps = [scores_at(float(radius)) for radius in RADII]
    centres, best = in_cells(np.maximum.reduce(maps))
    plain = centres[best > CLEAR_CIRCLE]
    on_board = ((plain > 0) & (plain < surface.board.lattice.extent)).all(axis=1)
    # Stones on the board outvote screw heads and bottle tops beside it.
    votes = np.array([surface.at(plain, scores) ** 3 @ (0.1 + on_board) for scores in maps])
    index = int(votes.argmax()) if len(plain) else USUAL
    between = float(peak_position(votes[None], np.array([index]))[0]) if len(plain) else index
    radius = float(np.interp(between, np.arange(len(RADII)), RADII))
    return Rounds(radius, *in_cells(np.maximum.reduce(maps[max(index - 1, 0) : index + 2])))


def peaks(scores: Array) -> tuple[Array, Array]:
    """Their pixels, to a fraction, and their scores, best first."""
    highest = cv2.dilate(scores, np.ones((13, 13), np.uint8))
    y, x = np.divmod(np.flatnonzero((scores >= highest) & (scores > LEAST_SCORE)), scores.shape[1])
    order = np.argsort(-scores[y, x])[:MOST_CIRCLES]
    y, x, beside = y[order], x[order], np.arange(-1, 2)
    padded = cv2.copyMakeBorder(scores, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    runs = [
        padded[y[:, None] + 1, x[:, None] + 1 + beside],
        padded[y[:, None] + 1 + beside, x[:, None] + 1],
    ]
    fractions = peak_position(np.stack(runs, axis=1), np.ones((len(x), 2), int)) - 1
    return np.column_stack([x, y]) + fractions, scores[y, x]
