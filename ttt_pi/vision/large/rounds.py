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
    is_measured: bool  # rather than assumed, for want of any plain circle


def find_rounds(surface: Surface, radius: float | None = None) -> Rounds:
    height, width = surface.wiped.shape[:2]
    shape = (cv2.getOptimalDFTSize(height), cv2.getOptimalDFTSize(width))
    padding = (0, shape[0] - height, 0, shape[1] - width, cv2.BORDER_CONSTANT)
    cosine, sine = (cv2.dft(cv2.copyMakeBorder(part, *padding)) for part in surface.edges)

    possible = np.ones((height, width), np.float32)
    if not surface.board.on_crossings:
        # The gap among four stones is round too, but a stone there would hide the crossing.
        bare = np.argwhere(surface.board.ruling.arms.sum(axis=2) >= 2)[:, ::-1]
        possible[surface.discs(bare, 0.25)] = 0

    def scores_at(radius: float) -> Array:
        scores = convolve((cosine, sine), ring(shape, round(radius * CELL_PX, 1), 2))
        return np.asarray(scores[:height, :width] * possible)

    if radius is not None:
        return Rounds(radius, *_peaks(scores_at(radius)), True)
    maps = [scores_at(float(radius)) for radius in RADII]
    centres, best = _peaks(np.maximum.reduce(maps))
    plain = centres[best > CLEAR_CIRCLE]
    on_board = ((plain > 0) & (plain < surface.board.lattice.extent)).all(axis=1)
    # Stones on the board outvote screw heads and bottle tops beside it.
    votes = np.array([surface.at(plain, scores) ** 3 @ (0.1 + on_board) for scores in maps])
    index = int(votes.argmax()) if len(plain) else USUAL
    between = float(peak_position(votes[None], np.array([index]))[0]) if len(plain) else index
    radius = float(np.interp(between, np.arange(len(RADII)), RADII))
    return Rounds(
        radius, *_peaks(np.maximum.reduce(maps[max(index - 1, 0) : index + 2])), len(plain) > 0
    )


def _peaks(scores: Array) -> tuple[Array, Array]:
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
    return (np.column_stack([x, y]) + fractions) / CELL_PX - REACH, scores[y, x]
