"""Whether a change marks a thing that has come, or one that was in the clear picture and has left.

A close call is a hand, so its outline and its colour must both say that it has left.
"""

import cv2
import numpy as np

from ttt_pi.vision.arrays import median, norm
from ttt_pi.vision.hands.changes import NEIGHBOURS
from ttt_pi.vision.hands.overhead import Mask
from ttt_pi.vision.pyramid import Array

LEFT_ODDS = 2.0  # of old edges to new ones
LEAST_GAIN = 0.005  # in logarithms of colour. One level in 200 is no evidence
AROUND_PX = 4
SAMPLES = 100  # pixels, to compare the colours of two places


def has_left(thing: Mask, new_edges: Array, now: Array, before: Array, is_table: Mask) -> bool:
    return _has_old_outline(thing, new_edges) and _is_bare(thing & is_table, now, before, is_table)


def _has_old_outline(thing: Mask, new_edges: Array) -> bool:
    """The outline of a change is an edge in the picture that holds the thing, and not the other."""
    contours, _ = cv2.findContours(thing.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    x, y = np.asarray(contours[0], int).reshape(-1, 2).T
    edges = new_edges[y, x]
    return bool((edges < 0).sum() > LEFT_ODDS * (edges > 0).sum())


def _is_bare(place: Mask, now: Array, before: Array, is_table: Mask) -> bool:
    """Whether it is more like the table round it than it was. A hand hides a cable's edges too."""
    near = cv2.dilate(place.view(np.uint8), NEIGHBOURS, iterations=AROUND_PX) > 0
    if not (around := near & is_table & ~place).any():
        return False
    colours = now[around][:: 1 + around.sum() // SAMPLES]
    new, old = (each[place][:: 1 + place.sum() // SAMPLES, None] for each in (now, before))
    is_off, was_off = (median(norm(each - colours).min(axis=1)) for each in (new, old))
    return is_off + LEAST_GAIN < was_off
