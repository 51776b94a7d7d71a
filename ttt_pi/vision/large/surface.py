"""The table from above with the board's lines wiped out, and the colour of the bare board."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ttt_pi.vision.arrays import DARK_FLOOR, quantile
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.ruling import CELL_PX, WIDEST_LINE_PX
from ttt_pi.vision.pyramid import Array, Pyramid

REACH = 4  # cells beyond the board within which spares are sought
DEEPEST_SHADE = 0.45  # of the lit level
STRAY_PX = 3  # either side of a line's place


@dataclass(frozen=True, eq=False)
class Surface:
    board: Board
    picture: Array  # pixel i is at i / CELL_PX - REACH on the board's lattice
    wiped: Array

    @classmethod
    def of(cls, pyramid: Pyramid, board: Board) -> "Surface":
        low = np.full(2, -REACH - 0.5 / CELL_PX)
        picture = board.lattice.rectify(
            pyramid, low, low + board.lattice.extent + 2 * REACH, CELL_PX
        )
        return cls(board, picture, _without_lines(picture, board))

    def at(self, points: Array, plane: Array | None = None) -> Array:
        """The wiped picture, or another of its size, at the pixels nearest to these points."""
        plane = self.wiped if plane is None else plane
        pixels = np.clip(to_pixels(points), 0, np.array(plane.shape[1::-1]) - 1)
        return np.asarray(plane[pixels[..., 1], pixels[..., 0]])

    def discs(self, centres: Array, radius: float) -> Array:
        """A mask of the picture's size."""
        mask = np.zeros(self.wiped.shape[:2], np.uint8)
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
        aside = 0.2 if board.on_crossings else 0.1
        steps = aside * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1), (1.3, 0), (-1.3, 0)])
        beside = self.at(np.dstack([columns, rows])[:, :, None] + steps)
        colours = quantile(beside, 0.6, axis=2).astype(np.float32)
        bare = board.arms.sum(axis=2) == board.drawn.sum(axis=2)
        if bare.any():  # the shine on a black stone can pass for lines
            bare &= lightness(colours, quantile(colours[bare], 0.6, axis=0)) > DEEPEST_SHADE
        weight = bare.astype(np.float32)[..., None] + 1e-6
        weighted, total = np.dstack([colours * weight, weight]), 0.0
        for sigma, share in ((0.5, 1.0), (1.2, 0.1), (4.0, 0.01)):
            total = total + share * cv2.GaussianBlur(weighted, (0, 0), sigma)
        return np.asarray(total)[..., :3] / np.asarray(total)[..., 3:]


def to_pixels(points: Array) -> Array:
    return np.asarray(np.rint((points + REACH) * CELL_PX), dtype=int)


def lightness(colours: Array, paper: Array) -> Array:
    """Against the paper, in the channel where it is least. Glare on black is still below 1."""
    ratio = (colours + DARK_FLOOR / 2) / (paper + DARK_FLOOR / 2)
    return np.asarray(np.minimum(np.minimum(ratio[..., 0], ratio[..., 1]), ratio[..., 2]))


def warmth(colours: Array) -> Array:
    """Red over blue, as a logarithm. Wood and skin are warmer than either colour of stone."""
    return np.asarray(np.log((colours[..., 2] + DARK_FLOOR) / (colours[..., 0] + DARK_FLOOR)))


def _without_lines(picture: Array, board: Board) -> Array:
    """Closes narrow dark gaps across each line, and leaves the shadows of stones elsewhere."""
    wiped, edge = picture.copy(), REACH * CELL_PX
    inner = wiped[edge - 8 : 8 - edge, edge - 8 : 8 - edge]
    first = 8 + CELL_PX // 2 * board.on_crossings
    for axis in (0, 1):
        brush = np.ones((WIDEST_LINE_PX, 1), np.uint8)
        closed = cv2.morphologyEx(inner, cv2.MORPH_CLOSE, brush.T if axis else brush)
        near = (np.arange(inner.shape[axis]) - first + STRAY_PX) % CELL_PX <= 2 * STRAY_PX
        band = np.repeat(np.expand_dims(near, 1 - axis), inner.shape[1 - axis], 1 - axis)
        inner[:] = cv2.copyTo(closed, band.view(np.uint8), inner.copy())
    return wiped
