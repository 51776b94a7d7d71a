"""Finds a knock to the camera between two pictures that may be hours apart.

The board and its pieces have moved meanwhile, and the table round them may have no corner to
follow. So every turn and shift is tried. `steadier.py` is quicker, and serves during one move.
"""

from contextlib import suppress
from functools import partial

import cv2
import numpy as np

from ttt_pi.vision.hands.overhead import Mask
from ttt_pi.vision.hands.steadier import AGREEMENT_PX, DETAIL_PX, detail_of
from ttt_pi.vision.pyramid import Array

TURNS_DEG = np.arange(-4, 4.1, 0.5)
MOST_SHIFT_PX = 12
BOLDEST_DETAIL = 20  # so that a hand's outline does not outvote the grain of the table
MOST_REFINEMENT_PX = 2.0
REFINING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-3)


def after_knock(before: Array, now: Array, is_table: Mask) -> tuple[Array, Mask] | None:
    """`before` as the camera would now see it, and the rim that it lacks. None with no knock."""
    size = now.shape[1::-1]
    mask = cv2.erode(is_table.view(np.uint8), np.ones(DETAIL_PX, np.uint8))
    old, new = (
        np.clip(detail_of(each) - np.float32(128), -BOLDEST_DETAIL, BOLDEST_DETAIL) * mask
        for each in (before, now)
    )
    if not (old.any() and new.any()):
        return None
    motion = _best_motion(old, new)
    with suppress(cv2.error):  # it does not converge on a table with no detail
        _, refined = cv2.findTransformECC(
            old, new, motion.copy(), cv2.MOTION_EUCLIDEAN, REFINING, mask, 3
        )
        if _gap_px(refined, motion, size) < MOST_REFINEMENT_PX:
            motion = refined
    if _gap_px(motion, np.eye(2, 3), size) < AGREEMENT_PX:
        return None
    # Interpolation would blur fine print, which would then seem to have new edges for ever.
    warp = partial(cv2.warpAffine, M=motion, dsize=size, flags=cv2.INTER_NEAREST)
    return warp(before, borderMode=cv2.BORDER_REPLICATE), warp(np.ones_like(mask)) == 0


def _best_motion(old: Array, new: Array) -> Array:
    size = new.shape[::-1]
    padded, tried = np.pad(new, MOST_SHIFT_PX), []
    for turn_deg in TURNS_DEG:
        motion = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), turn_deg, 1)
        turned = cv2.warpAffine(old, motion, size)
        _, likeness, _, at = cv2.minMaxLoc(cv2.matchTemplate(padded, turned, cv2.TM_CCORR))
        motion[:, 2] += np.subtract(at, MOST_SHIFT_PX)
        tried.append((likeness / (cv2.norm(turned) + 1), motion))
    return np.asarray(max(tried, key=lambda each: each[0])[1], np.float32)


def _gap_px(one: Array, other: Array, size: tuple[int, ...]) -> float:
    """A turn hardly moves the middle, so two motions are compared at the picture's ends."""
    ends = np.array([(0, 0, 1), (*size, 1)])
    return float(np.linalg.norm(ends @ (one - other).T, axis=1).max())
