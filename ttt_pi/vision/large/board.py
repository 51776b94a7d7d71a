"""Decides whether the lines that were found are the board that was asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from ttt_pi.grid import Grid
from ttt_pi.vision.large.growth import HIDDEN_LINES, is_viewable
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
        return np.asarray(self.ruling.arms & self.drawn)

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
        return np.asarray(level[:-1] + level[1:] + upright[:, :-1] + upright[:, 1:]).ravel() / 8

    def renumbered(self, angle_deg: float) -> "Board":
        """Turned by whole quarters, to be settled on the next frame."""
        ruling = replace(self.ruling, lattice=self.ruling.lattice.turned(angle_deg))
        return replace(self, ruling=ruling)


def settle(pyramid: Pyramid, lines: Lattice, on_crossings: bool) -> Board:
    return Board(adjust(measure(pyramid, lines, CLOSE)), on_crossings)


def placements(
    pyramid: Pyramid, found: Ruling, grid: Grid, on_crossings: bool | None
) -> list[Board]:
    """The boards of this size that hold every line found. Their outer lines may be hidden."""
    options: dict[int, list[tuple[Lattice, bool]]] = {}
    for crossed in (True, False) if on_crossings is None else (on_crossings,):
        wanted = np.array([grid.columns, grid.rows]) - crossed
        for lines in (found.lattice, _quarter_turn(found.lattice))[
            : 1 + (grid.rows != grid.columns)
        ]:
            missing = (wanted - lines.extent).astype(int)
            if missing.min() >= 0 and missing.max() <= HIDDEN_LINES:
                for before in np.array(list(product(*map(range, missing + 1)))):
                    placed = spanning(lines, -before, wanted - before)
                    options.setdefault(missing.sum(), []).append((placed, crossed))
    nearest = [(lines, crossed) for lines, crossed in options.get(min(options, default=0), [])]
    return [
        settle(pyramid, lines.upright(), crossed)
        for lines, crossed in nearest
        if is_viewable(lines)
    ]


def _quarter_turn(lines: Lattice) -> Lattice:
    turn = np.array([(0, 1, 0), (-1, 0, lines.grid.rows), (0, 0, 1)])
    grid = Grid(lines.grid.columns, lines.grid.rows)
    return Lattice(grid, lines.size_px, lines.homography @ turn, lines.barrel)


def runs_on(pyramid: Pyramid, board: Board) -> bool:
    """Whether the lines may go on past the border, so that this is only part of a board."""
    lines, seen = board.ruling.lattice, board.ruling.arms
    sides = ((np.s_[:, 0], LEFT), (np.s_[:, -1], RIGHT), (np.s_[0], UP), (np.s_[-1], DOWN))
    open_sides = [
        (side, arm)
        for side, arm in sides
        if seen[side][:, arm].sum() > max(0.6 * seen[side][:, arm ^ 1].sum(), 2)
    ]
    if not open_sides:
        return False
    # A line ruled by hand overshoots, but stops short of where the next one would cross it.
    wider = spanning(lines, -np.ones(2), lines.extent + 1)
    beyond, corners = measure(pyramid, wider, CLOSE).arms, lines.outline(0.8)
    in_view = pyramid.holds(lines.to_pixels(corners)).all()
    return not in_view or any(beyond[side][1:-1, arm ^ 1].mean() > 0.4 for side, arm in open_sides)
