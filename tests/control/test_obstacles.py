"""What counts as being in the arm's way, beside an arm that is parked."""

import numpy as np
import pytest

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.control.body import obstacles
from ttt_pi.motion.layout import Layout
from ttt_pi.sim.picture.optics import Optics

TALL_ARM_MM = [(3, 234, 92), (-43, 161, 196), (-119, 43, 150), (-166, -31, 70), (-187, -64, 100)]


@pytest.mark.parametrize(
    ("left_mm", "right_mm", "is_in_the_way"),
    [(-137, -101, False), (-137, -40, True), (101, 137, True)],
    ids=["the flag's shadow", "a hand reaching past it", "a fingertip on the other side"],
)
def test_only_a_small_patch_beneath_the_parked_arm_is_let_be(left_mm, right_mm, is_in_the_way):
    optics = Optics()
    camera = CameraModel(optics.position_mm, optics.focal_px)
    patch_mm = [
        (x, y, 20) for x, y in ((left_mm, -46), (right_mm, -46), (right_mm, -16), (left_mm, -16))
    ]
    outline_px, arm_mm = camera.to_pixels(patch_mm), np.array(TALL_ARM_MM, float)
    assert obstacles.is_in_the_way(outline_px, camera, Layout(), arm_mm) == is_in_the_way


@pytest.mark.parametrize(("y_mm", "is_in_the_way"), [(65, False), (-65, True)])
def test_a_small_patch_on_the_arms_own_side_may_be_its_long_shadow(y_mm, is_in_the_way):
    camera = CameraModel(Optics().position_mm, Optics().focal_px)
    patch_mm = np.array([(80, -8, 20), (110, -8, 20), (110, 8, 20), (80, 8, 20)]) + np.array(
        [0, y_mm, 0]
    )
    outline_px, arm_mm = camera.to_pixels(patch_mm), np.array(TALL_ARM_MM, float)
    assert obstacles.is_in_the_way(outline_px, camera, Layout(), arm_mm) == is_in_the_way
