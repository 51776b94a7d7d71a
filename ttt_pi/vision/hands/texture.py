"""Tells light from things by the table's own texture: a shadow keeps it, and a hand hides it.

This holds whatever colour the hand has. On a plain table, only the hand's fine lines are left.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ttt_pi.vision.arrays import grey, quantile
from ttt_pi.vision.hands.changes import BLACK_LEVEL, CLIPPED, NEIGHBOURS
from ttt_pi.vision.hands.overhead import Mask
from ttt_pi.vision.pyramid import Array

WINDOW_PX = (11, 11)  # enough pixels that noise does not agree by chance
PATCH = np.ones((7, 7), np.uint8)  # less is chance, or the edge of a shadow that has gone
BOLDEST = 3.0  # times the usual detail, so that one sharp edge does not outvote the texture
FAINTEST = 0.3  # of the detail's variance. With less, the table counts as plain
BARE = 0.25  # at least this share of a table is free of clutter and its edges
LINE_OVER_NOISE = 2.0
LARGEST_SPECK_PX = 3


class Texture(NamedTuple):
    shows: Mask  # so only the light has changed there
    hidden: Mask
    new_lines: Mask  # however faint, with specks of noise among them

    @property
    def outlines(self) -> Mask:
        """The fine lines of what has come, such as fingers. A tall arm's shadow is too soft."""
        lines = self.new_lines & ~self.shows
        _, labels, stats, _ = cv2.connectedComponentsWithStats(lines.view(np.uint8))
        is_line = stats[:, cv2.CC_STAT_AREA] > LARGEST_SPECK_PX
        return np.asarray(lines & is_line[np.asarray(labels)])


def compare_texture(now: Array, before: Array, is_table: Mask) -> Texture:
    """The pictures must be in line, and equally exposed."""

    def usual(values: Array, share: float = 0.5) -> float:
        return float(quantile(values[is_table][::7], share)) if is_table.any() else 0.0

    now, before = grey(now), grey(before)
    # The darker, the noisier: this evens the noise out.
    darkest = cv2.blur(np.minimum(now, before), WINDOW_PX) + BLACK_LEVEL
    new, old = _detail(now) * darkest, _detail(before) * darkest
    gained = abs(new) - cv2.dilate(abs(old), NEIGHBOURS)
    new_lines = gained > LINE_OVER_NOISE * usual(abs(new - old))

    boldest = BOLDEST * usual(np.maximum(abs(new), abs(old)))
    new, old = np.clip(new, -boldest, boldest), np.clip(old, -boldest, boldest)
    shared, of_new, of_old = (cv2.blur(each, WINDOW_PX) for each in (new * old, new**2, old**2))
    variance = np.maximum(of_new, of_old)
    shows = shared > variance / 2
    # Noise differs from frame to frame, so what the two pictures share is the texture alone.
    if usual(shared, BARE) <= FAINTEST * usual(variance, BARE):
        return Texture(shows, np.zeros_like(shows), new_lines)
    texture = usual(shared)
    had = of_old - usual(of_old) + texture
    was_bare = (had > texture / 2) & (had < 2 * texture)
    is_clipped = cv2.dilate(now, np.ones(WINDOW_PX, np.uint8)) > CLIPPED
    # A camera that trembles, or a knock that was taken out, leaves a pixel over.
    for shift in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        shared = np.maximum(shared, cv2.blur(np.roll(new, shift, (0, 1)) * old, WINDOW_PX))
    is_gone = was_bare & (shared < np.minimum(had, texture) / 4) & ~is_clipped
    return Texture(
        shows, cv2.morphologyEx(is_gone.view(np.uint8), cv2.MORPH_OPEN, PATCH) > 0, new_lines
    )


def _detail(picture: Array) -> Array:
    """What differs from pixel to pixel. Light changes more slowly."""
    levels = np.log(picture + np.float32(BLACK_LEVEL))
    return np.asarray(levels - cv2.blur(levels, NEIGHBOURS.shape))
