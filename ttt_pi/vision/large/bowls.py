"""Bowls of stones, which hold no spares and may stand over the edge of the board."""

import cv2
import numpy as np

from ttt_pi.vision.arrays import grey, norm
from ttt_pi.vision.circles import edge_directions
from ttt_pi.vision.large.ruling import CELL_PX
from ttt_pi.vision.large.stones import Circles
from ttt_pi.vision.large.surface import REACH, Surface, to_pixels, warmth
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.rims import DIRECTIONS

RADII = np.arange(1.7, 4.5, 0.2)  # in cells, as are all lengths here
WALL = 0.8  # how far beyond its lip a bowl may hide the board
MOST_HIDDEN = 3  # points
NEAR = 3.0  # to a hidden point, where a lip is sought
BIN = 0.2
BEARINGS = np.linspace(0, 2 * np.pi, 96, endpoint=False)
AROUND = np.column_stack([np.cos(BEARINGS), np.sin(BEARINGS)])
LEAST_ARC = 0.58  # the score of the best quarter of a lip; the rest may be out of view
HEAPED = 0.18  # the share of a heap that is edges


def under_bowl(surface: Surface, circles: Circles, points: Array) -> Array:
    """Which of these doubtful points a bowl hides, standing beside the board and over its edge."""
    extent = surface.board.lattice.extent
    outer = ((points < 1) | (points > extent - 1)).any(axis=1)
    heaped = [point for point in points[outer] if _has_heap_by(surface, point)]
    for point in heaped[:MOST_HIDDEN]:
        edges = _Edges(surface, point)
        for guess in edges.guesses():
            centre, radius, arc = edges.refined(guess)
            beside = ((centre < 0) | (centre > extent)).any()
            within = np.hypot(*(circles.centre[circles.colour != ""] - centre).T) < radius
            if (
                arc > LEAST_ARC
                and beside
                and within.any()
                and _holds_stones(surface, centre, radius, point)
            ):
                return np.asarray(outer & (np.hypot(*(points - centre).T) < radius + WALL))
    return np.zeros(len(points), bool)


def _holds_stones(surface: Surface, centre: Array, radius: float, point: Array) -> bool:
    """Judged on the side towards the point, which is in view. Knuckles are warmer than stones."""
    inside = surface.discs(centre[None], radius - 0.3) & surface.discs(point[None], 1.5)
    if (
        radius < RADII[0] - BIN / 2 - 0.01
        or not inside.any()
        or surface.busy[inside].mean() < HEAPED
    ):
        return False
    paper = surface.paper_at(point[None, None])[0, 0]
    return bool(warmth(surface.wiped[inside].mean(axis=0)) < max(0.05, warmth(paper) - 0.2))


def _has_heap_by(surface: Surface, point: Array) -> bool:
    spots = point + np.vstack([reach * AROUND for reach in (0.6, 0.8, 1.0, 1.2, 1.4)])
    beside = ((spots < 0.4) | (spots > surface.board.lattice.extent - 0.4)).any(axis=1)
    return bool(surface.at(spots[beside], surface.busy).mean() > 0.6 * HEAPED)


def in_heaps(surface: Surface, circles: Circles, rows: Array, whole: Array) -> Array:
    """Which of these circles lie on or under other stones. `whole` are those with all their rim."""
    centres = circles.centre[rows]
    rings = centres[:, None] + circles.radius * np.vstack(
        [r * AROUND[::4] for r in (1.5, 1.9, 2.3)]
    )
    free = ~surface.at(rings, surface.discs(circles.centre[whole], 1.45 * circles.radius))
    busy = surface.at(rings, surface.busy) & free
    # A tray's edge passes on one side only.
    quarters = busy.reshape(len(rows), 3, 4, -1).sum(axis=(1, 3))
    cluttered = (busy.sum(axis=1) > 0.42 * free.sum(axis=1)) & ((quarters > 2).sum(axis=1) > 2)
    # A tray of the stone's own colour lies nearly all round it, and other stones only in part.
    face = circles.face[rows, None]
    near, far = (
        norm(surface.at(centres[:, None] + reach * circles.radius * DIRECTIONS) - face)
        for reach in (1.35, 1.75)
    )
    alike, ground = near < 0.08 * grey(face) + 4, np.minimum(near, far) > 0.16 * grey(face) + 4
    free = circles.free[rows]
    count = (alike & free).sum(axis=1)
    return np.asarray(
        cluttered | (count > 4) & ((ground & free).sum(axis=1) > 0.3 * free.sum(axis=1))
    )


class _Edges:
    """The directions of the edges about a point, in which to look for the lip of a bowl."""

    def __init__(self, surface: Surface, near: Array) -> None:
        self._surface, self._near = surface, near
        (left, top), (right, bottom) = to_pixels(near - NEAR), to_pixels(near + NEAR)
        window = np.s_[top:bottom, left:right]
        self._cosine, self._sine = np.zeros((2, *surface.wiped.shape[:2]), np.float32)
        self._cosine[window], self._sine[window] = edge_directions(surface.wiped[window])

    def guesses(self) -> list[Array]:
        """Each edge votes for the centres that it faces. Returns (x, y, radius), best first."""
        cosine, sine = (cv2.blur(part, (3, 3)) for part in (self._cosine, self._sine))
        y, x = np.nonzero(cv2.magnitude(cosine, sine) > 0.5)
        normals = np.arctan2(sine[y, x], cosine[y, x]) / 2
        slanting = np.abs(np.sin(2 * normals)) > 0.3  # the rest are mostly the board's own
        edges = (np.column_stack([x, y]) / CELL_PX - REACH - self._near)[slanting]
        steps = np.column_stack([np.cos(normals), np.sin(normals)])[slanting]
        reach = NEAR + RADII[-1] + BIN
        side, guesses = round(2 * reach / BIN) + 1, []
        away = BIN * np.hypot(*(np.indices((side, side)) - reach / BIN))
        for radius in RADII:
            centres = np.vstack([edges + radius * steps, edges - radius * steps])
            column, row = np.rint((centres + reach) / BIN).astype(int).T
            votes = np.bincount(row * side + column, minlength=side * side).astype(np.float32)
            smooth = cv2.GaussianBlur(votes.reshape(side, side), (3, 3), 0) * (away < radius + WALL)
            _, most, _, at = cv2.minMaxLoc(smooth)
            guesses.append((most, np.append(self._near + BIN * np.array(at) - reach, radius)))
        return [guess for _, guess in sorted(guesses, key=lambda guess: -guess[0])[:6]]

    def refined(self, guess: Array) -> tuple[Array, float, float]:
        """The centre and radius nearby whose best quarter follows the edges, and its score."""
        quarter = len(BEARINGS) // 4
        for step in (0.1, 0.05):
            circles = guess + step * (np.indices((5, 5, 5)).reshape(3, -1).T - 2)
            rims = circles[:, None, :2] + circles[:, 2, None, None] * AROUND
            along = self._surface.at(rims, self._cosine) * np.cos(2 * BEARINGS)
            along += self._surface.at(rims, self._sine) * np.sin(2 * BEARINGS)
            thirds = cv2.blur(np.tile(along, 2), (quarter // 3, 1))[:, quarter : 5 * quarter]
            parts = [np.roll(thirds, part * quarter // 3, axis=1) for part in range(3)]
            arcs = ((np.min(parts, axis=0) + np.mean(parts, axis=0)) / 2).max(axis=1)
            guess = circles[arcs.argmax()]
        return guess[:2], float(guess[2]), float(arcs.max())
