"""How a thing differs from the clear table in colour and outline, as a change of light does not."""

import cv2
import numpy as np

from ttt_pi.vision.hands.changes import NEIGHBOURS, log_edges
from ttt_pi.vision.hands.overhead import Mask
from ttt_pi.vision.hands.zones import rim_of
from ttt_pi.vision.pyramid import Array

# These are logarithms of a pixel's ratio to what it was.
LEAST_TINT, SHADOW_TINT, DEEPEST_SHADOW = 0.07, 0.25, 0.8
LEAST_EDGE, EDGE_OVER_NOISE = 0.035, 2.0
MOST_FLICKER = 0.1

WIDEST_HAND_MM = 90.0
MARGIN_SHARE = 0.1  # of the picture's height: this rim shows the table, whatever game is on it
MOST_PAPER = 0.9  # of that rim. With more, the table itself has the colour of paper


def table_gain(picture: Array, clear: Array, paper: Mask) -> Array:
    """How much brighter the table has become, judged where no sheet has come or gone."""
    margin = rim_of(picture.shape, round(MARGIN_SHARE * len(picture)))
    if np.mean(paper[margin]) < MOST_PAPER:
        margin &= ~paper
    return np.asarray(np.median(((picture[margin] + 1) / (clear[margin] + 1))[::3], axis=0))


def flicker(change: Array) -> Array:
    """Mains light and a rolling shutter make whole rows a little lighter or darker."""
    green = change[..., 1]
    is_slight = abs(green) < MOST_FLICKER
    rows = (green * is_slight).sum(axis=1) / np.maximum(is_slight.sum(axis=1), green.shape[1] / 4)
    return np.asarray(cv2.blur(rows.astype(np.float32), (1, 3)).reshape(-1, 1, 1))


def is_no_shadow(change: Array) -> Mask:
    """A shadow is lit by other light than the lamp's: the deeper it is, the more it is tinted."""
    depth = abs(change[..., 1])
    unlike = (depth > DEEPEST_SHADOW) | (tint(change) > LEAST_TINT + SHADOW_TINT * depth)
    return np.asarray(cv2.morphologyEx(unlike.astype(np.uint8), cv2.MORPH_OPEN, NEIGHBOURS) > 0)


def tint(change: Array) -> Array:
    blue, green, red = cv2.split(change)
    return np.asarray(cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red))


def stands_out(change: Array, mm_per_px: float) -> Mask:
    """Bands no wider than a hand that have changed unlike both their sides, as light does not."""
    levels = cv2.convertScaleAbs(np.clip(change + 1, 0, 2), alpha=127.5)
    around = cv2.medianBlur(levels, round(2 * WIDEST_HAND_MM / mm_per_px) | 1)
    unlike = cv2.absdiff(levels, around).max(axis=-1) > 127.5 * LEAST_TINT
    return np.asarray(cv2.morphologyEx(unlike.astype(np.uint8), cv2.MORPH_OPEN, NEIGHBOURS) > 0)


def new_edges(now: Array, before: Array) -> Array:
    """The strength of the edges that have come, and below zero, of those that have gone."""
    of_change, of_now, of_before = map(log_edges, (now - before, now, before))
    darkest = np.exp(np.minimum(now, before).min(axis=-1))  # the darker, the noisier
    noise = np.median((of_change * darkest)[::3, ::3]) / darkest
    least = np.maximum(LEAST_EDGE, EDGE_OVER_NOISE * noise)
    # A camera that trembles moves every edge a little.
    came = of_now > cv2.dilate(of_before, NEIGHBOURS)
    went = of_before > cv2.dilate(of_now, NEIGHBOURS)
    is_edge = of_change > least + np.minimum(of_now, of_before) / 2
    return np.where(is_edge & (came | went), of_now - of_before, 0)
