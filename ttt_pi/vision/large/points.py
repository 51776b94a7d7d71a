"""Brings the circles and the lines together, playing point by playing point."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ttt_pi.vision.large import signs
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.fingers import fingertips
from ttt_pi.vision.large.rounds import FAINT_CIRCLE
from ttt_pi.vision.large.stones import Circles
from ttt_pi.vision.large.surface import Surface
from ttt_pi.vision.pyramid import Array

ASTRIDE = 0.43  # cells from its point, along a row or a column, past which a stone is on none
Placed = dict[int, int]  # for each occupied point, the row of `Circles` that stands on it


@dataclass(frozen=True, eq=False)
class Points:
    surface: Surface
    circles: Circles

    @property
    def board(self) -> Board:
        return self.surface.board

    def mask(self, points: Array | list[int]) -> Array:
        return np.isin(np.arange(self.board.lattice.grid.cell_count), points)

    # One value for each circle.

    @cached_property
    def nearest(self) -> Array:
        extent = self.board.lattice.extent
        column, row = np.clip(np.floor(self.circles.foot), 0, extent - 1).T
        return np.asarray(row * extent[0] + column, dtype=int)

    @cached_property
    def off(self) -> Array:
        """How far from that point it stands."""
        away = self.circles.foot - self.board.lattice.cell_centres()[self.nearest]
        return np.asarray(np.abs(away).max(axis=1, initial=0))

    @cached_property
    def on_point(self) -> Array:
        circles, off = self.circles, self.off
        if not len(off):
            return np.zeros(0, bool)
        # The lower the camera, the less surely a stone's place is known.
        near = off < ASTRIDE - 0.07 * np.hypot(*self.board.lattice.lean(circles.centre).T)
        if self.board.on_crossings:
            return np.asarray(near)
        # The gap among four stones is round too.
        gap = np.hypot(*(circles.centre - circles.centre.round()).T) < 0.35
        central = ~gap & ((off < 0.2) | (circles.score > FAINT_CIRCLE))
        return np.asarray(near & (circles.stands_out | central))

    @cached_property
    def fingertip(self) -> Array:
        return np.asarray(fingertips(self.surface, self.circles) & self.on_point)

    # One value for each playing point.

    @cached_property
    def roundness(self) -> Array:
        """The score of the best circle on it."""
        best = np.zeros(self.board.lattice.grid.cell_count)
        np.maximum.at(best, self.nearest[self.on_point], self.circles.score[self.on_point])
        return best

    @cached_property
    def crossing_shown(self) -> Array:
        """The share of its arms that show, which counts for little unless its middle does too."""
        if not self.board.on_crossings:
            return np.zeros(self.board.lattice.grid.cell_count)
        middles = signs.inked_middles(self.surface)
        return np.asarray(np.minimum(self.board.lines_shown, 0.25 + middles))

    @cached_property
    def crossed_plainly(self) -> Array:
        return signs.crossed_plainly(self.surface)

    @cached_property
    def pitch_px(self) -> Array:
        """The shorter of the steps to the next row and to the next column."""
        lattice, steps = self.board.lattice, np.array([(0, 0), (1, 0), (0, 1)])
        pixels = lattice.to_pixels(lattice.cell_centres() + steps[:, None])
        return np.asarray(np.linalg.norm(pixels[1:] - pixels[0], axis=2).min(axis=0))
