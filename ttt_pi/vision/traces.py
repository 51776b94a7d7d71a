"""Looks for white pieces on white paper, which may show only as a crescent of shadow.

With the lines masked out, such a piece is the one thing in a cell that gets darker outwards
along a circle. Summing that round the circle finds it well below the noise of single pixels.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import DARK_FLOOR, median
from ttt_pi.vision.bare import bare_paper
from ttt_pi.vision.bites import bite_scores
from ttt_pi.vision.circles import convolve, ring
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.kin import Kin
from ttt_pi.vision.pieces import Disc, footprints, usual_radius
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.relief import relief
from ttt_pi.vision.rims import LIGHTNESS_AND_HUE

CELL_PX = 30
MARGIN = 0.3  # cells
ANY_RADII = (0.26, 0.3, 0.34, 0.38)
SIZE_SHARES = (0.85, 0.94, 1.02)  # of the other pieces' radius; a dome's rim looks smaller
LINE_CLEARANCE = 0.05  # cells, and as many pixels of the frame again as:
LINE_CLEARANCE_PX = 1.2
LEAST_SCORE = 0.1
FULL_DEPTH, FULL_TINT, LIKENESS_WEIGHT = 0.5, 0.05, 0.45
CLEAR = 15.0  # times the noise
INSET_PX = 6  # a piece's centre is never nearer to a line
LEAST_RISE = 0.8  # grey levels per rectified pixel; less is rounding or compression
FAINTEST_SLOPE = 0.006  # per rectified pixel, as a share of the level


@dataclass(frozen=True, eq=False)
class Trace:
    """The best circle in one cell."""

    centre: Array
    radius: float
    merit: float  # the share of the circle that shows, and the other signs of a piece
    likeness: float  # to the sure white pieces
    bite: float  # the part of the merit that is from lines which it hides


class Paper:
    """The board from above, less its lines and the pieces that are `sure`."""

    def __init__(self, pyramid: Pyramid, fit: Fit, sure: list[Disc]) -> None:
        self._fit, self._sure = fit, sure
        lattice = fit.lattice
        board = lattice.rectify(pyramid, np.full(2, -MARGIN), lattice.extent + MARGIN, CELL_PX)
        self._planes = cv2.transform(cv2.log(board + np.float32(DARK_FLOOR)), LIGHTNESS_AND_HUE)
        self._bare = self._bare_but_for(sure)
        self._radii: tuple[float, ...] = ANY_RADII
        if usual := usual_radius(sure):
            self._radii = tuple(round(usual * s * CELL_PX * 2) / 2 / CELL_PX for s in SIZE_SHARES)
        self._radius = usual or median(np.array(ANY_RADII))
        level = np.ascontiguousarray(self._planes[..., 0])
        stations_px = (fit.lines.stations.points + MARGIN) * CELL_PX
        radius_px = self._radii[1] * CELL_PX
        self._bites = bite_scores(fit, footprints(sure), level, stations_px, radius_px)
        self._scores, self.grain = self._rim_scores(level)  # the grain is the paper's usual slope
        self._kin = self._learn_kin()
        if self._kin:
            self._matches = self._kin.matches(self._planes, self._bare, self._radius * CELL_PX)

    def trace_in(self, cell: int, hints: Array) -> Trace | None:
        """The best of a few circles: by rim, by likeness, and at any of the `hints` in the cell."""
        left, top = self._corner_px(cell)
        tile = np.s_[..., top : top + CELL_PX, left : left + CELL_PX]
        size, y, x = np.unravel_index(self._scores[tile].argmax(), self._scores[tile].shape)
        circles = {(left + int(x), top + int(y)): self._radii[size]}
        for x, y in ((hints + MARGIN) * CELL_PX).astype(int).tolist():
            if 0 <= x - left < CELL_PX and 0 <= y - top < CELL_PX:
                circles.setdefault((x, y), self._radii[self._scores[:, y, x].argmax()])
        if self._kin:
            inner = self._matches[tile][INSET_PX:-INSET_PX, INSET_PX:-INSET_PX]
            y, x = np.add(np.unravel_index(inner.argmax(), inner.shape), INSET_PX)
            circles[left + int(x), top + int(y)] = self._radius
        traces = [self._trace_at(*at_px, radius) for at_px, radius in circles.items()]
        return max(filter(None, traces), key=lambda trace: trace.merit, default=None)

    @property
    def has_kin(self) -> bool:
        """Whether a sure white piece shows what the others must look like."""
        return self._kin is not None

    def would_show_a_piece(self, cell: int) -> bool:
        """Whether one like the sure white pieces would stand out from this cell's noise."""
        middle_px = complex(*self._corner_px(cell)) + (CELL_PX - 1) / 2 * (1 + 1j)
        circle = relief(self._planes, self._bare, middle_px, self._radius * CELL_PX)
        return bool(self._kin and circle and self._kin.clarity(circle) > CLEAR)

    def _trace_at(self, x: int, y: int, radius: float) -> Trace | None:
        # The edge of a cast shadow can take any circle's score below zero.
        merit, likeness = max(float(self._scores[:, y, x].max()), 0.0), 0.0
        if merit < LEAST_SCORE and not self._kin:
            return None
        if circle := relief(self._planes, self._bare, complex(x, y), radius * CELL_PX):
            likeness = self._kin.likeness(circle) if self._kin else 0.0
            merit += min(circle.depth, FULL_DEPTH) / 2 + min(circle.tint, FULL_TINT)
        centre = (np.array([x, y]) + 0.5) / CELL_PX - MARGIN
        merit += LIKENESS_WEIGHT * likeness
        return Trace(centre, radius, merit, likeness, float(self._bites[y, x]))

    def _corner_px(self, cell: int) -> tuple[int, int]:
        row, column = self._fit.lattice.grid.row_column(cell)
        return round((MARGIN + column) * CELL_PX), round((MARGIN + row) * CELL_PX)

    def _bare_but_for(self, discs: list[Disc]) -> Array:
        clearance = LINE_CLEARANCE + LINE_CLEARANCE_PX / self._fit.lattice.pitch_px
        return bare_paper(self._fit, footprints(discs), CELL_PX, MARGIN, clearance)

    def _learn_kin(self) -> Kin | None:
        reliefs = [
            relief(
                self._planes,
                self._bare_but_for([other for other in self._sure if other is not disc]),
                complex(*((disc.centre + MARGIN) * CELL_PX - 0.5)),
                self._radius * CELL_PX,
            )
            for disc in self._sure
            if disc.colour is Colour.WHITE and disc.cell(self._fit.lattice.grid) is not None
        ]
        return Kin(list(filter(None, reliefs))) if any(reliefs) else None

    def _rim_scores(self, level: Array) -> tuple[Array, float]:
        """By radius and centre, about the share of that circle which shows; and the grain."""
        bare = self._bare
        slopes = [cv2.Sobel(level, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (1, 0)]
        # Sheen and soft shadows slope the same way over a wide area; a rim does not.
        slopes = [slope - _wide_mean(slope, bare) for slope in slopes]
        steepness = cv2.magnitude(*slopes)
        grain = median(steepness[bare > 0])
        knee = max(2.5 * grain, FAINTEST_SLOPE, LEAST_RISE / math.exp(median(level)))
        scale = bare / np.sqrt(steepness * steepness + knee * knee)
        field = (cv2.dft(slopes[0] * scale), cv2.dft(slopes[1] * scale))
        # The mask leaves less of a circle that nearly fills its cell.
        scores = [
            _circle_scores(field, radius * CELL_PX) * (1 + 10 * max(radius - 0.38, 0))
            for radius in self._radii
        ]
        return np.array(scores) + self._bites, grain


def _circle_scores(field: tuple[Array, Array], radius_px: float) -> Array:
    """The mean inward slope round each circle, less the net slope along it.

    A rim slopes only inwards. A straight shadow that slopes inwards on one side of a circle
    slopes along it at the ends of that side, and so cancels itself.
    """
    shape = field[0].shape
    (plain, _), (cosine, sine) = ring(shape, radius_px, 0), ring(shape, radius_px, 2)
    along = convolve(field, (plain - cosine, -sine)), convolve(field, (-sine, plain + cosine))
    return np.asarray(convolve(field, ring(shape, radius_px, 1)) - 0.6 * cv2.magnitude(*along))


def _wide_mean(slope: Array, bare: Array) -> Array:
    gentle = np.clip(slope, -0.02, 0.02) * bare
    return np.asarray(cv2.blur(gentle, (7, 7)) / (cv2.blur(bare, (7, 7)) + 0.05))
