"""The table from above with the board's lines wiped out, and the colour of the bare board."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from ttt_pi.vision.arrays import DARK_FLOOR, median, quantile
from ttt_pi.vision.circles import edge_directions
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.ruling import CELL_PX, MIDDLE, WIDEST_LINE_PX
from ttt_pi.vision.pyramid import Array, Pyramid

REACH = 4  # cells beyond the board within which spares are sought
GAP_WEIGHT = 0.001  # gaps lie in shadow, so they count only far from any bare crossing
STRAY_PX = 3  # either side of a line's place


@dataclass(frozen=True, eq=False)
class Surface:
    board: Board
    picture: Array  # pixel i is at i / CELL_PX - REACH on the board's lattice

    @classmethod
    def of(cls, pyramid: Pyramid, board: Board) -> "Surface":
        low = np.full(2, -REACH - 0.5 / CELL_PX)
        high = low + board.lattice.extent + 2 * REACH
        return cls(board, board.lattice.rectify(pyramid, low, high, CELL_PX))

    @cached_property
    def ruled(self) -> tuple[slice, slice]:
        """The part of the picture with lines, and half a cell around it."""
        first = REACH * CELL_PX - (0 if self.board.on_crossings else MIDDLE)
        rows, columns = self.board.arms.shape[:2]
        return np.s_[first : first + rows * CELL_PX, first : first + columns * CELL_PX]

    def near_lines(self, axis: int, reach_px: int) -> Array:
        """A mask of the ruled part, about the level lines (axis 0) or the upright ones."""
        shape = self.picture[self.ruled].shape[:2]
        near = np.abs(np.arange(shape[axis]) % CELL_PX - MIDDLE) <= reach_px
        return np.repeat(np.expand_dims(near, 1 - axis), shape[1 - axis], 1 - axis)

    @cached_property
    def wiped(self) -> Array:
        """Narrow dark gaps along the lines are filled, though never to lighter than the board."""
        part = self.picture[self.ruled].copy()
        paper = cv2.resize(cv2.convertScaleAbs(self._paper), part.shape[1::-1])
        brush = np.ones((WIDEST_LINE_PX, 1), np.uint8)
        for axis in (0, 1):
            closed = cv2.morphologyEx(part, cv2.MORPH_CLOSE, brush.T if axis else brush)
            filled = cv2.max(part, cv2.min(closed, paper))
            part = cv2.copyTo(filled, self.near_lines(axis, STRAY_PX).view(np.uint8), part)
        wiped = self.picture.copy()
        wiped[self.ruled] = part
        return wiped

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        """The directions of edges, without those that run along a line."""
        cosine, sine = edge_directions(self.wiped)
        # A camera sharpens a line by putting a light one on each side, which wiping leaves.
        part, reach_px = cosine[self.ruled], STRAY_PX + self.board.on_crossings
        part[np.where(part < 0, self.near_lines(0, reach_px), self.near_lines(1, reach_px))] = 0
        rows, columns = self.ruled
        if self.board.on_crossings:  # the board's own corners are a little round
            for y, x in product((rows.start, rows.stop), (columns.start, columns.stop)):
                outside = np.s_[y - MIDDLE + 2 : y + MIDDLE - 2, x - MIDDLE + 2 : x + MIDDLE - 2]
                cosine[outside] = sine[outside] = 0
        else:  # lines hide the sides of a stone in a cell, so its slanting parts count for more
            sine[self.ruled] *= 1.4
        return cosine, sine

    @cached_property
    def busy(self) -> Array:
        """A mask of the picture's plain edges."""
        levels = cv2.cvtColor(self.wiped, cv2.COLOR_BGR2GRAY)
        spread = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return np.asarray(spread > cv2.convertScaleAbs(levels, alpha=0.12, beta=8))

    def at(self, points: Array, plane: Array | None = None) -> Array:
        """The wiped picture, or another of its size, at the pixels nearest to these points."""
        plane = self.wiped if plane is None else plane
        pixels = np.clip(to_pixels(points), 0, np.array(plane.shape[1::-1]) - 1)
        return np.asarray(plane[pixels[..., 1], pixels[..., 0]])

    def discs(self, centres: Array, radius: float) -> Array:
        """A mask of the picture's size."""
        mask = np.zeros(self.picture.shape[:2], np.uint8)
        for x, y in to_pixels(centres).tolist():
            cv2.circle(mask, (x, y), round(radius * CELL_PX), (1,), cv2.FILLED)
        return mask.view(bool)

    def paper_at(self, points: Array) -> Array:
        """The bare board's colour as it would be lit at these points, or nearest to them."""
        places = (points - 0.5 * self.board.on_crossings).astype(np.float32)
        last = self.board.ruling.lattice.extent.astype(np.float32)
        places = np.clip(places, 0, last).reshape(-1, places.shape[-2], 2)
        paper = cv2.remap(self._paper, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return np.asarray(paper).reshape(*points.shape[:-1], 3)

    @cached_property
    def _paper(self) -> Array:
        """At each crossing: taken from beside its arms where they show, and spread from there."""
        board = self.board
        rows, columns = np.indices(board.arms.shape[:2]) + 0.5 * board.on_crossings
        aside = 0.22 if board.on_crossings else 0.15
        steps = aside * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
        beside = self.at(np.dstack([columns, rows])[:, :, None] + steps, self.picture)
        colours = quantile(beside, 0.6, axis=2).astype(np.float32)
        clarity = np.minimum(
            board.faintest_arm / median(board.ruling.depth[board.ruling.seen], 1), 0.7
        )
        gaps = self._gaps() if board.on_crossings else cv2.medianBlur(colours, 3)
        clarity *= lightness(colours, gaps) > 0.72  # the shine on a black stone can pass for lines
        weight = (clarity**4).astype(np.float32)[..., None]
        weighted = np.dstack([colours * weight, weight])
        total = GAP_WEIGHT * np.dstack([gaps, np.ones_like(weight)])
        for width, share in ((0.5, 1.0), (1.2, 0.1)):
            total += share * cv2.GaussianBlur(weighted, (0, 0), width)
        return np.asarray(total[..., :3] / total[..., 3:])

    def _gaps(self) -> Array:
        """About each crossing, the colour in the middles of the cells, which no stone covers."""
        rows, columns = np.indices(self.board.arms.shape[:2])[:, 1:, 1:]
        steps = 0.08 * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
        spots = self.at(np.dstack([columns, rows])[:, :, None] + steps, self.picture)
        middles = cv2.medianBlur(quantile(spots, 0.75, axis=2).astype(np.float32), 3)
        middles = np.pad(middles, ((1, 1), (1, 1), (0, 0)), mode="edge")
        return (
            np.asarray(middles[1:, 1:] + middles[1:, :-1] + middles[:-1, 1:] + middles[:-1, :-1])
            / 4
        )


def to_pixels(points: Array) -> Array:
    return np.asarray(np.rint((points + REACH) * CELL_PX), dtype=int)


def lightness(colours: Array, paper: Array) -> Array:
    """Against the paper, in the channel where it is least. Glare on black is still below 1."""
    ratio = (colours + DARK_FLOOR / 2) / (paper + DARK_FLOOR / 2)
    return np.asarray(np.minimum(np.minimum(ratio[..., 0], ratio[..., 1]), ratio[..., 2]))


def warmth(colours: Array) -> Array:
    """Red over blue, as a logarithm. Wood and skin are warmer than either colour of stone."""
    return np.asarray(np.log((colours[..., 2] + DARK_FLOOR) / (colours[..., 0] + DARK_FLOOR)))
