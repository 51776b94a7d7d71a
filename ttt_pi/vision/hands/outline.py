"""How far an arm's parts stand out from its centre line, measured from pictures of it."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ttt_pi.vision.hands.guard import STRIP_MM, change_between, is_shade
from ttt_pi.vision.hands.overhead import Overhead, Points, Viewpoint
from ttt_pi.vision.reading import Frame

WIDEST_MM = 75.0  # allowing for more would hide too much of the table from the check for hands
OUTERMOST_SHARE = 0.99  # of what shows of the arm
POSES_SHARE = 0.7  # a bulky part is out of view in some poses, and a hand may be in a few


def outline_mm(
    parked: Frame,
    parked_mm: Points,
    poses: Sequence[tuple[Frame, Points]],
    camera: Viewpoint,
    work_area_mm: ArrayLike,
) -> float:
    """Each pose is a frame, and the arm's centre line in it. Only the arm may have moved."""
    table = Overhead(camera, np.add(work_area_mm, STRIP_MM), parked)
    before, from_parked_mm, extents_mm = table.picture(parked), _gaps_mm(table, parked_mm), []
    for frame, arm_mm in poses:
        change = change_between(table.picture(frame), before, table.in_view)
        solid = table.in_view & ~is_shade(np.ptp(change, axis=-1), change[..., 1])
        solid = cv2.morphologyEx(solid.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2))) > 0
        gaps_mm = _gaps_mm(table, arm_mm)
        is_arm = solid & (gaps_mm < np.minimum(from_parked_mm, WIDEST_MM))
        if is_arm.any():
            extents_mm.append(np.quantile(gaps_mm[is_arm], OUTERMOST_SHARE))
    return float(np.quantile(extents_mm, POSES_SHARE)) if extents_mm else 0.0


def _gaps_mm(table: Overhead, arm_mm: Points) -> Points:
    """From the nearest link, at that link's height."""
    gaps_mm = [
        table.gaps_mm(table.hidden_by(link[None]), 2 * WIDEST_MM)
        / table.enlargement(link[:, 2].max())
        for link in map(np.array, pairwise(arm_mm))
    ]
    return np.asarray(np.min(gaps_mm, axis=0))
