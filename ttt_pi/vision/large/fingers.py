"""Tells a fingertip from a stone, for when the rest of the finger hides no other point."""

import numpy as np

from ttt_pi.vision.arrays import DARK_FLOOR, grey, norm
from ttt_pi.vision.large.rounds import CLEAR_CIRCLE
from ttt_pi.vision.large.stones import Circles
from ttt_pi.vision.large.surface import Surface, warmth
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.rims import DIRECTIONS

ROUNDEST = 0.7  # the score of a fingertip's circle
AS_WARM, WARMER = 0.08, 0.12  # than the warmest stone of its colour
SIDEWAYS = DIRECTIONS[:, ::-1] * (1, -1)
# In radii, for a finger that comes from each direction: spots along it, and on each side of it.
ALONG = np.array([reach * DIRECTIONS for reach in (1.0, 1.4, 1.9, 2.4, 2.9)])
FLANKS = np.array([r * DIRECTIONS + s * SIDEWAYS for s in (-1.35, 1.35) for r in (1.6, 2.6)])


def fingertips(surface: Surface, circles: Circles) -> Array:
    """Circles that are warmer than the stones, or whose colour runs off the board as a strip."""
    extent = surface.board.lattice.extent
    rows = np.flatnonzero(
        (circles.score < ROUNDEST)
        & (circles.colour != "")
        & (np.abs(circles.foot - extent / 2) < extent / 2).all(axis=1)
    )
    centres, face = circles.centre[rows, None, None], circles.face[rows, None, None]
    along, flanks = (
        norm(surface.at(centres + circles.radius * spots) - face) / (grey(face) + 3 * DARK_FLOOR)
        for spots in (ALONG, FLANKS)
    )
    ends = centres[:, 0] + circles.radius * ALONG[-1]
    outwards = ((ends < -0.2) | (ends > extent + 0.2)).any(axis=2) & circles.free[rows]
    uneven, sides = (
        along.max(axis=1),
        np.minimum(flanks[:, :2].max(axis=1), flanks[:, 2:].max(axis=1)),
    )
    strip = (outwards & (uneven < 0.1) & (sides > 0.04 + 1.3 * uneven)).any(axis=1)

    warm = warmth(circles.face + 0.15 * grey(circles.face).max(initial=0))  # black has little hue
    inner = ((circles.foot > 1) & (circles.foot < extent - 1)).all(axis=1)
    sure = (circles.score > ROUNDEST) | (
        inner & (circles.score > 0.5) & (np.abs(circles.foot % 1 - 0.5) < 0.3).all(axis=1)
    )
    fellows = sure & (circles.colour == circles.colour[rows, None]) & (circles.colour != "")
    fellows[np.arange(len(rows)), rows] = False
    warmest = np.where(fellows, warm, -np.inf).max(axis=1, initial=-np.inf)
    warmer = warm[rows] - np.where(fellows.any(axis=1), warmest, 0)
    found = np.zeros(len(warm), bool)
    found[rows] = (strip & (warmer > AS_WARM)) | (
        fellows.any(axis=1)
        & (warmer > WARMER * np.where(circles.score[rows] > CLEAR_CIRCLE, 1.5, 1))
    )
    return found
