"""The parts of a picture that the check for a reaching hand tells apart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ttt_pi.vision.hands.overhead import Mask, Points, Viewpoint
from ttt_pi.vision.hands.resting_shadow import LINK_RADIUS_MM
from ttt_pi.vision.hands.silhouette import STEEPEST_SLANT, shadow_lines
from ttt_pi.vision.pyramid import Array

FAR_MM = 70.0  # from the work area
HAND_HEIGHT_MM = 20.0
ARM_RADIUS_MM = 50.0
WANDER_MM = 15.0  # a parked arm is limp, and its joints may give by a few degrees
BORDER_PX = 4


@dataclass(frozen=True)
class Zones:
    """Parts of the picture."""

    mm_per_px: float
    work_area: Mask
    far: Mask
    arm: Mask
    parked: Mask  # the parked arm's own width, with no allowance
    shade: Mask  # where the arm's shadow could fall, away from the person's side
    # For each place of the lamp: the arm's shadow at the park, and now if its pose is known.
    shadows_px: Sequence[Array]  # each line starts at the flag
    flag_radius_mm: float

    @cached_property
    def table(self) -> Mask:
        """Where neither the arm nor a game changes the picture."""
        return ~(self.arm | self.work_area)

    def morphed(self, mask: Mask, operation: int, width_mm: float) -> Mask:
        brush = np.ones((round(width_mm / self.mm_per_px) | 1,) * 2, np.uint8)
        return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), operation, brush) > 0)


def zones_of(
    picture: Array,
    level: int,
    camera: Viewpoint,
    work_area_mm: ArrayLike,
    parked_mm: Points,
    lying_mm: Sequence[Points],
    arm_radius_mm: float = ARM_RADIUS_MM,
    flag_radius_mm: float | None = None,
) -> Zones:
    """For a picture at this pyramid level. `lying_mm` are the polylines that the arm may lie on.

    With `flag_radius_mm`, the flag was seen. The arm ends there, and hides no hand beyond it.
    """
    ruler_px = camera.to_pixels([(0, 0, HAND_HEIGHT_MM), (1, 0, HAND_HEIGHT_MM)])
    mm_per_px = 2**level / math.dist(*ruler_px)
    work_area, near, arm, parked, shade = np.zeros((5, *picture.shape[:2]), np.uint8)

    def pixels(points_mm: ArrayLike) -> Array:
        return np.asarray(np.rint(camera.to_pixels(points_mm) / 2**level), np.int32)

    def draw(canvas: Array, line_mm: Points, radius_mm: float) -> None:
        cv2.polylines(canvas, [pixels(line_mm)], False, (1,), round(2 * radius_mm / mm_per_px))

    for canvas, beyond_mm in ((work_area, 0), (near, FAR_MM)):
        cv2.fillPoly(canvas, [pixels(_rectangle(np.add(work_area_mm, beyond_mm)))], (1,))

    # A bracket looks larger for its height. Beside the parked arm, allowing for it hides little.
    eye_mm = camera.position_mm[2]
    for link in map(np.array, pairwise(parked_mm)):
        enlargement = eye_mm / max(eye_mm - link[:, 2].max(), eye_mm / 2)
        draw(arm, link, (arm_radius_mm + WANDER_MM) * enlargement)
        draw(parked, link, LINK_RADIUS_MM * enlargement)
    for pose_mm in lying_mm:
        end_mm = flag_radius_mm or arm_radius_mm
        draw(arm, pose_mm, end_mm)
        draw(arm, _shortened(pose_mm, arm_radius_mm - end_mm), arm_radius_mm)
    for pose_mm in (parked_mm, *lying_mm):
        aside_mm = arm_radius_mm / 2 + WANDER_MM * (pose_mm is parked_mm)
        for link in map(np.array, pairwise(pose_mm)):
            draw(shade, link * (1, 1, 0), aside_mm + STEEPEST_SLANT * link[:, 2].max())

    # A tall arm's shadow could fall anywhere, and would excuse every hand of the table's colour.
    width_mm, depth_mm = np.add(work_area_mm, FAR_MM + HAND_HEIGHT_MM)
    persons_side_mm = _rectangle(np.array([width_mm, depth_mm / 2])) - (0, depth_mm / 2, 0)
    cv2.fillPoly(shade, [pixels(persons_side_mm)], (0,))
    far = (near == 0) | rim_of(picture.shape, BORDER_PX)
    known_mm = (parked_mm, *lying_mm) if len(lying_mm) == 1 else (parked_mm,)
    shadows_mm = map(shadow_lines, known_mm)
    shadows_px = [pixels(np.dstack([lines_mm, 0 * lines_mm[..., 0]])) for lines_mm in shadows_mm]
    masks = work_area > 0, far, arm > 0, parked > 0, shade > 0
    return Zones(mm_per_px, *masks, shadows_px, flag_radius_mm or 0.0)


def _shortened(line_mm: Points, by_mm: float) -> Points:
    """Without its last stretch, as seen from above."""
    lengths_mm = np.append(0, np.linalg.norm(np.diff(line_mm[:, :2], axis=0), axis=1).cumsum())
    cut_mm = lengths_mm[-1] - max(by_mm, 0)
    end_mm = [np.interp(cut_mm, lengths_mm, axis) for axis in line_mm.T]
    return np.vstack([line_mm[lengths_mm <= cut_mm], end_mm])


def _rectangle(half_mm: Points) -> Points:
    """With points along its sides, which a lens bends."""
    corners = half_mm * np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)])
    sides = np.linspace(corners, np.roll(corners, -1, 0), 4, axis=1).reshape(-1, 2)
    return np.column_stack([sides, np.full(len(sides), HAND_HEIGHT_MM)])


def rim_of(shape: tuple[int, ...], width_px: int) -> Mask:
    rim = np.ones(shape[:2], bool)
    rim[width_px:-width_px, width_px:-width_px] = False
    return rim
