"""A board whose lines have been measured, and whose playing points are known."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ttt_pi.vision.arrays import median
from ttt_pi.vision.large.ruling import DOWN, LEFT, RIGHT, UP, Ruling, adjust, measure, spanning
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Array, Pyramid

CLOSE = 0.2  # cells within which the lines of a known board are sought


@dataclass(frozen=True, eq=False)
class Board:
    ruling: Ruling
    on_crossings: bool

    @cached_property
    def lattice(self) -> Lattice:
        """One cell for each playing point, with the point in its middle."""
        lines = self.ruling.lattice
        half = np.full(2, 0.5 * self.on_crossings)
        return spanning(lines, -half, lines.extent + half)

    @cached_property
    def drawn(self) -> Array:
        """Which arms each crossing has: those at the border do not lead outwards."""
        drawn = np.ones_like(self.ruling.arms)
        drawn[:, 0, LEFT] = drawn[:, -1, RIGHT] = drawn[0, :, UP] = drawn[-1, :, DOWN] = False
        return drawn

    @cached_property
    def arms(self) -> Array:
        # The outer line is often drawn thick, or doubled by a frame.
        border = np.zeros_like(self.drawn)
        border[[0, -1], :, LEFT : RIGHT + 1] = border[:, [0, -1], UP : DOWN + 1] = True
        depth, offset = self.ruling.depth[..., :4], self.ruling.offset[..., :4]
        bold = depth > 0.4 * median(depth[self.ruling.arms], 1)
        arms = self.ruling.arms | (border & bold & (np.abs(offset) < 0.18))
        return np.asarray(arms & self.drawn)

    @cached_property
    def lines_shown(self) -> Array:
        """For each playing point, the share of its own lines that shows."""
        arms = self.arms.astype(float)
        if self.on_crossings:
            return np.asarray(arms.sum(axis=2) / self.drawn.sum(axis=2)).ravel()
        level, upright = (
            arms[:, :-1, RIGHT] + arms[:, 1:, LEFT],
            arms[:-1, :, DOWN] + arms[1:, :, UP],
        )
        return np.ravel((level[:-1] + level[1:] + upright[:, :-1] + upright[:, 1:]) / 8)

    @cached_property
    def faintest_arm(self) -> Array:
        """Its depth at each crossing, or zero if any is hidden."""
        return np.asarray(
            np.where(self.drawn, self.ruling.depth[..., :4] * self.arms, 1).min(axis=2)
        )

    def renumbered(self, angle_deg: float) -> "Board":
        """Turned by whole quarters, to be settled on the next frame."""
        lattice = self.ruling.lattice.turned(angle_deg)
        ruling = replace(self.ruling, lattice=lattice)
        return replace(self, ruling=ruling)


def settle(pyramid: Pyramid, lines: Lattice, on_crossings: bool) -> Board:
    return Board(adjust(measure(pyramid, lines, CLOSE)), on_crossings)
