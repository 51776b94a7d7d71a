"""Checking by its flag that the tool is where the arm's model says."""

import math

import numpy as np

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.control.body.eyes import Eyes
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmModel
from ttt_pi.motion.planner import Planner
from ttt_pi.motion.stations import Station
from ttt_pi.vision.markers import FLAG_MM, find_flag

FLAG_LOOKS = 3
HIDING_MM = 35.0
# A miss this large, and so many times what calibration saw, is a slip and not noise.
LEAST_SLIP_MM, SLIP_SIGMAS = 2.0, 5.0
CORRECTABLE_MM = 3.5  # an arm that hovers aims off a smaller miss instead
HOVERING_SLACK = 2.0  # a tool that touches nothing yet may be further out, and try again


async def flag_miss_mm(
    eyes: Eyes, planner: Planner, station: Station, scatter_mm: float, is_pressed: bool
) -> Floats | None:
    """How far the tool is from where the model has it, or None if it is too far to correct."""
    model = planner.model
    *expected_mm, height_mm = model.flag(station.ticks, station.sides)
    if is_pressed:
        height_mm = planner.layout.piece_height_mm + model.flag_height_mm
    least_mm = CORRECTABLE_MM if planner.hover_over(station) else LEAST_SLIP_MM
    limit_mm = max(least_mm * math.sqrt(model.design.leverage), SLIP_SIGMAS * scatter_mm)
    if not is_pressed:
        limit_mm *= HOVERING_SLACK
    for _ in range(FLAG_LOOKS):
        if flag := await eyes.feed.measure(find_flag):
            miss_mm: Floats = eyes.model.to_table(flag.centre_px, height_mm) - expected_mm
            if math.hypot(*miss_mm) <= limit_mm:
                return miss_mm
        elif _is_out_of_sight(model, eyes.model, station):
            return np.zeros(2)  # so the model is trusted
    return None


def _is_out_of_sight(model: ArmModel, camera: CameraModel, station: Station) -> bool:
    """Off the picture's edge, or behind a tall arm."""
    *joints_mm, flag_mm = model.skeleton(station.ticks)
    if not camera.shows(flag_mm, FLAG_MM / 2 * model.design.marker_scale):
        return True
    along_mm = np.linspace(joints_mm[:-1], joints_mm[1:], 12).reshape(-1, 3)
    over_mm = camera.to_table(camera.to_pixels(along_mm[along_mm[:, 2] > flag_mm[2]]), flag_mm[2])
    return bool(np.any(np.linalg.norm(over_mm - flag_mm[:2], axis=1) < HIDING_MM))
