"""Measuring how far an arm's parts stand out, which the check for hands must allow for."""

from dataclasses import replace

import numpy as np
import pytest

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.sim.picture.optics import Optics
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import Room
from ttt_pi.sim.picture.scene import Hand, Limb
from ttt_pi.sim.rig.sheet import A4_SHEET
from ttt_pi.vision.hands.outline import outline_mm

OPTICS = Optics()
CAMERA = CameraModel(OPTICS.position_mm, OPTICS.focal_px)
PARKED, *POSES = (
    np.array([(0, 125, 60), (x, y, 60)], float)
    for x, y in ((-200, 150), (-50, -30), (-20, 0), (0, -40), (30, 10), (60, -20))
)


@pytest.mark.parametrize("width_mm", [24, 60, 110])
def test_an_arm_is_measured_without_its_shadow_or_a_passing_hand(width_mm):
    renderer = Renderer(OPTICS, Room(shadow_depth=0.55, light_elevation_deg=45), seed=1)

    def photo(arm_mm, hands=()):
        limb = Limb(*map(tuple, arm_mm.tolist()), width_mm, (0.1, 0.25, 0.55))
        return renderer.render(replace(A4_SHEET, limbs=(limb,), hands=hands))

    poses = [(photo(arm_mm), arm_mm) for arm_mm in POSES[1:]]
    poses.append((photo(POSES[0], (Hand((0, -20, 8), -80),)), POSES[0]))
    found_mm = outline_mm(photo(PARKED), PARKED, poses, CAMERA, (105, 76))
    assert found_mm == pytest.approx(width_mm / 2, abs=4)
