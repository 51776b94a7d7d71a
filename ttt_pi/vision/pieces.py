"""A piece, or what may be one, in board coordinates."""

import math
from dataclasses import dataclass

import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.grid import Grid
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.reading import Piece
from ttt_pi.vision.rims import RAYS, Rims


@dataclass(frozen=True, eq=False)
class Disc:
    """Something round and about the size of a piece. Lengths are in cells."""

    centre: Array
    radius: float
    wall: Array
    face: Array  # BGR
    support: float  # the share of its rim that shows
    colour: Colour | None  # None when it cannot be told
    certain: bool  # that it is a piece

    @classmethod
    def of(cls, rims: Rims, row: int, colour: Colour | None, certain: bool) -> "Disc":
        face, support = rims.face[row].sum(axis=0) / RAYS, np.count_nonzero(rims.on_rim[row]) / RAYS
        shape = rims.centre[row], rims.radius[row], rims.wall[row]
        return cls(*shape, face, support, colour, bool(certain))

    @classmethod
    def doubt(cls, centre: Array, radius: float) -> "Disc":
        return cls(centre, radius, np.zeros(2), np.zeros(3), 0.0, None, False)

    def cell(self, grid: Grid) -> int | None:
        u, v = self.centre.tolist()
        return grid.cell(int(v), int(u)) if 0 <= u < grid.columns and 0 <= v < grid.rows else None

    def overlaps(self, other: "Disc") -> bool:
        apart = math.dist(self.centre.tolist(), other.centre.tolist())
        return bool(apart < 0.8 * (self.radius + other.radius))


def as_pieces(discs: list[Disc], lattice: Lattice) -> list[Piece]:
    if not discs:
        return []
    steps = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
    points = lattice.to_pixels(np.array([disc.centre + disc.radius * steps for disc in discs]))
    (a, b), (c, d) = (points[:, 1] - points[:, 3]).T, (points[:, 2] - points[:, 4]).T
    radii_px = np.sqrt(np.abs(a * d - b * c)) / 2
    return [
        Piece(disc.colour, (x, y), radius_px, disc.cell(lattice.grid))
        for disc, (x, y), radius_px in zip(
            discs, points[:, 0].tolist(), radii_px.tolist(), strict=True
        )
        if disc.colour
    ]


def footprints(discs: list[Disc]) -> list[tuple[Array, float]]:
    """The circles that pieces hide: the top and the foot of each."""
    return [(at, d.radius) for d in discs if d.certain for at in (d.centre, d.centre + d.wall)]


def under_a_piece(disc: Disc, discs: list[Disc]) -> bool:
    return any(other.certain and other.overlaps(disc) for other in discs)


def usual_radius(discs: list[Disc]) -> float:
    """That of the sure pieces, or 0 if there are none."""
    radii = np.sort([disc.radius for disc in discs if disc.certain and disc.colour])
    # The median is by area, since small circles are met by chance, and in numbers.
    areas = np.cumsum(radii**2)
    return float(radii[np.searchsorted(areas, areas[-1] / 2)]) if len(radii) else 0.0
