"""Bowls of stones, which hold no spares and may stand over the edge of the board."""

from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.vision.large.ruling import CELL_PX
from ttt_pi.vision.large.stones import Circles
from ttt_pi.vision.large.surface import REACH, Surface, to_pixels
from ttt_pi.vision.pyramid import Array

RADII = np.arange(1.7, 4.5, 0.2)  # in cells, as are all lengths here
WALL = 0.8  # how far beyond its lip a bowl may hide the board
MOST_HIDDEN = 3  # points
NEAR = 2.5  # to a hidden point, where a lip is sought
BIN = 0.2
BEARINGS = np.linspace(0, 2 * np.pi, 96, endpoint=False)
AROUND = np.column_stack([np.cos(BEARINGS), np.sin(BEARINGS)])
LEAST_ARC = 0.62  # the score of the best quarter of a lip; the rest may be out of view
HEAPED = 0.25  # the share of a heap that is edges


@dataclass(frozen=True, eq=False)
class Bowl:
    centre: Array
    radius: float

    def hides(self, points: Array) -> Array:
        return np.asarray(np.hypot(*(points - self.centre).T) < self.radius + WALL)


def bowl_over(surface: Surface, points: Array) -> Bowl | None:
    """The bowl that stands beside the board and hides these few points, if one does."""
    board = surface.board
    outer = ((points < 1) | (points > board.lattice.extent - 1)).any(axis=1)
    if not 0 < len(points) <= MOST_HIDDEN or not outer.all() or np.ptp(points, axis=0).max() > 2:
        return None
    for guess in _guesses(surface, points.mean(axis=0)):
        bowl, arc = _refined(surface, guess)
        beside = ((bowl.centre < 0) | (bowl.centre > board.lattice.extent)).any()
        if (
            arc > LEAST_ARC
            and beside
            and bowl.hides(points).all()
            and _is_heap(surface, bowl, points)
        ):
            return bowl
    return None


def in_heaps(surface: Surface, circles: Circles, rows: list[int]) -> Array:
    """Which of these stones have the edges of half-buried ones all around them."""
    centres = circles.centre[rows]
    rings = centres[:, None] + circles.radius * np.vstack(
        [r * AROUND[::4] for r in (1.5, 1.9, 2.3)]
    )
    free = ~surface.at(rings, surface.discs(centres, 1.45 * circles.radius))
    busy = surface.at(rings, surface.busy) & free
    # A tray's edge passes on one side only.
    quarters = busy.reshape(len(rows), 3, 4, -1).sum(axis=(1, 3))
    return np.asarray(
        (busy.sum(axis=1) > 0.42 * free.sum(axis=1)) & ((quarters > 2).sum(axis=1) > 2)
    )


def _guesses(surface: Surface, near: Array) -> list[Array]:
    """Each edge nearby votes for the centres that it faces. Returns (x, y, radius), best first."""
    (left, top), (right, bottom) = to_pixels(near - NEAR), to_pixels(near + NEAR)
    cosine, sine = (cv2.blur(part[top:bottom, left:right], (3, 3)) for part in surface.edges)
    y, x = np.nonzero(np.hypot(cosine, sine) > 0.6)
    normals = np.arctan2(sine[y, x], cosine[y, x]) / 2
    edges = (np.column_stack([x + left, y + top]) / CELL_PX - REACH) - near
    steps = np.column_stack([np.cos(normals), np.sin(normals)])
    reach = NEAR + RADII[-1] + BIN
    side, guesses = round(2 * reach / BIN) + 1, []
    away = BIN * np.hypot(*(np.indices((side, side)) - reach / BIN))
    for radius in RADII:
        centres = np.vstack([edges + radius * steps, edges - radius * steps])
        column, row = np.rint((centres + reach) / BIN).astype(int).T
        votes = np.bincount(row * side + column, minlength=side * side).astype(np.float32)
        votes = cv2.GaussianBlur(votes.reshape(side, side), (3, 3), 0) * (away < radius + WALL)
        _, most, _, at = cv2.minMaxLoc(votes)
        guesses.append((most, np.append(near + BIN * np.array(at) - reach, radius)))
    return [guess for _, guess in sorted(guesses, key=lambda guess: -guess[0])[:6]]


def _refined(surface: Surface, guess: Array) -> tuple[Bowl, float]:
    """The circle nearby whose best quarter follows edges most closely, and that quarter's score."""
    cosine, sine = surface.edges
    for step in (0.1, 0.05):
        circles = guess + step * (np.indices((5, 5, 5)).reshape(3, -1).T - 2)
        rims = circles[:, None, :2] + circles[:, 2, None, None] * AROUND
        along = surface.at(rims, cosine) * np.cos(2 * BEARINGS)
        along += surface.at(rims, sine) * np.sin(2 * BEARINGS)
        quarter = len(BEARINGS) // 4
        arcs = cv2.blur(np.hstack([along, along]), (quarter, 1))[:, quarter:-quarter].max(axis=1)
        guess = circles[arcs.argmax()]
    return Bowl(guess[:2], float(guess[2])), float(arcs.max())


def _is_heap(surface: Surface, bowl: Bowl, points: Array) -> bool:
    """Judged on the side towards the board, which is in view."""
    inside = surface.discs(bowl.centre[None], bowl.radius - 0.3)
    inside &= surface.discs(points, 1.8)
    return bool(inside.any() and surface.busy[inside].mean() > HEAPED)
