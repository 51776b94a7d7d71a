"""Whether a thing that has come onto the table lies where the arm works."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.layout import Layout
from ttt_pi.vision.hands.silhouette import STEEPEST_SLANT
from ttt_pi.vision.hands.zones import HAND_HEIGHT_MM

PARKED_ARM_RADIUS_MM = 70
ARM_SHADOW_MM2 = 800


def is_in_the_way(
    outline_px: ArrayLike, camera: CameraModel, layout: Layout, parked_arm_mm: Floats | None
) -> bool:
    """The parked arm shows at the picture's edge, never twice alike, and is no obstacle."""
    corner_mm = np.array(layout.work_area_mm)
    work_area = np.zeros(np.round(2 * corner_mm[::-1]).astype(int), np.uint8)  # 1 mm a pixel
    outline = (camera.to_table(outline_px, HAND_HEIGHT_MM) + corner_mm).astype(np.int32)
    cv2.fillPoly(work_area, [outline], (1,))
    if parked_arm_mm is None:
        return bool(work_area.any())
    arm_mm = camera.to_table(camera.to_pixels(parked_arm_mm), HAND_HEIGHT_MM)
    arm = (arm_mm + corner_mm).astype(np.int32)
    cv2.polylines(work_area, [arm], False, (0,), 2 * PARKED_ARM_RADIUS_MM)
    # A tall arm is seen well outside where it stands, but its shadow falls beneath it.
    beneath = (parked_arm_mm[:, :2] + corner_mm).astype(np.int32)
    points = arm.tolist() + beneath.tolist()
    gaps_mm = np.array([-cv2.pointPolygonTest(outline, point, True) for point in points])
    if outline[:, 1].min() > corner_mm[1]:  # on the arm's own side, a long shadow is allowed for
        gaps_mm[len(arm) :] -= STEEPEST_SLANT * parked_arm_mm[:, 2]
    is_joined = gaps_mm.min() < PARKED_ARM_RADIUS_MM / 2
    return int(work_area.sum()) > (ARM_SHADOW_MM2 if is_joined else 0)
