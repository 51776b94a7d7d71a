"""Finds the parked arm's shadow in the clear picture, where no hand can imitate it.

A tall arm's shadow may leave the picture on the person's side. When the arm shifts, the change
there runs in from outside as a hand does, and is too faint nearer the base to be traced to it.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ttt_pi.vision.hands.changes import BLACK_LEVEL
from ttt_pi.vision.hands.overhead import Mask
from ttt_pi.vision.pyramid import Array

BESIDE_MM = 35.0  # from the middle of a shadow to the lit table
FAINTEST = 0.03  # a logarithm of the ratio between the two
LINK_RADIUS_MM = 20.0  # a dark link is a dark line too, and must be left out


class RestingShadow(NamedTuple):
    mask: Mask
    lamp: int | None  # which of the lines it is


def resting_shadow(
    clear: Array, is_table: Mask, lines_px: Array, mm_per_px: float
) -> RestingShadow:
    """The dark parts of a line that is darker than both its sides for most of its length.

    `lines_px` has the shadow's middle for each place of the lamp.
    """
    green = np.log(cv2.blur(clear[..., 1], (3, 3)) + BLACK_LEVEL)
    levels = np.pad(np.where(is_table, green, np.nan), 1, constant_values=np.nan)

    def level_at(places_px: Array) -> Array:
        at = np.clip(np.rint(places_px) + 1, 0, np.add(green.shape[::-1], 1)).astype(int)
        return np.asarray(levels[at[..., 1], at[..., 0]])

    ways = np.gradient(cv2.blur(lines_px.astype(np.float32), (5, 1)), axis=1)
    lengths = np.linalg.norm(ways, axis=-1)
    aside = ways[..., ::-1] * (1, -1) / (lengths[..., None] + 1e-6) * BESIDE_MM / mm_per_px
    depth = np.fmin(level_at(lines_px + aside), level_at(lines_px - aside)) - level_at(lines_px)
    votes = np.nansum(np.clip(depth / FAINTEST - 1, -1, 1) * lengths, axis=1)
    shadow = np.zeros(green.shape, np.uint8)
    lamp = int(votes.argmax()) if votes.max() > 0 else None
    if lamp is not None:
        for x, y in lines_px[lamp, depth[lamp] > FAINTEST].tolist():
            cv2.circle(shadow, (x, y), round(BESIDE_MM / mm_per_px), (1,), cv2.FILLED)
    return RestingShadow(shadow > 0, lamp)
