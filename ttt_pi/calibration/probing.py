"""Judging each motor, and which way round the camera is, from how the flag moves."""

import math
from dataclasses import dataclass

import numpy as np

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.calibration.evidence import locate_flag
from ttt_pi.errors import CalibrationError
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmModel
from ttt_pi.vision.markers import Flag
from ttt_pi.words import Message

STEPS = np.arange(-2, 3)
MOST_BEARING_ERROR_DEG, CLEARLY_BETTER_DEG = 32.0, 12.0
LEAST_EVEN_SHARE = 0.45  # of a path's longer half, which the other must reach
STILL_MM = 1.5
MOST_HEIGHT_ERROR = 0.2  # of the camera's height. No horn causes more: the flag is misprinted
# How far a sound arm's path may be from the drawing's, as standard deviations.
BEARING_NOISE_DEG, BEND_NOISE_MM, PLACE_NOISE_MM = 10.0, 0.2, 40.0


@dataclass(frozen=True)
class Trace:
    """The flag at evenly spaced commands to one joint, around the pose `start`."""

    start: Floats
    ticks_per_step: int
    flags: list[Flag]

    @property
    def way_off_the_table(self) -> int:
        """If the flag stopped falling part of the way, the sign of the ticks that raise it."""
        halves_px = np.diff([flag.radius_px for flag in self.flags[::2]])
        way = 1 if halves_px.sum() > 0 else -1  # a flag that rises looks larger
        lower_px, upper_px = way * halves_px[::way]
        return way if lower_px < LEAST_EVEN_SHARE * upper_px else 0


def judge_traces(
    traces: list[Trace], camera: CameraModel, drawn: ArmModel
) -> tuple[CameraModel, list[float]]:
    """The camera the right way round, and each joint's gain beside the drawing's.

    A gain is negative if the motor runs backwards. A motor that is amiss is named.
    """
    views = [
        (each, [_Path(t, each, drawn) for t in traces]) for each in (camera, camera.half_turned())
    ]
    for joint, path in zip(drawn.design.joints, views[0][1], strict=True):
        if abs(path.height_error_mm) > MOST_HEIGHT_ERROR * camera.position_mm[2]:
            raise CalibrationError(Message("calibrating.flag_size"))
        if np.linalg.norm(path.step_mm) * (len(STEPS) - 1) < STILL_MM:
            raise CalibrationError(drawn.design.drive.says("still", joint=joint.title))
    camera, paths = min(views, key=lambda view: sum(path.unlikeliness() for path in view[1]))
    return camera, [path.gain_of(joint) for joint, path in enumerate(paths)]


class _Path:
    """One trace on the table, beside the path that each of the joints would have drawn."""

    def __init__(self, trace: Trace, camera: CameraModel, drawn: ArmModel) -> None:
        self._design = drawn.design
        self._points_mm = np.array([locate_flag(flag, camera, drawn) for flag in trace.flags])
        self._bend_mm, self.step_mm, middle_mm = np.polyfit(STEPS, self._points_mm, 2)
        *self._place_error_mm, self.height_error_mm = middle_mm - drawn.flag(trace.start, 0)

        # Row j of each of these is for joint j.
        pose = _ticks_that_explain(drawn, middle_mm, trace.start)
        turns = np.eye(len(pose)) * trace.ticks_per_step
        ahead, behind = drawn.flag(pose + turns, 0), drawn.flag(pose - turns, 0)
        steps_mm = (ahead - behind) / 2
        self._gains = steps_mm @ self.step_mm / np.sum(steps_mm**2, axis=1)
        self._bends_mm = ((ahead + behind) / 2 - drawn.flag(pose, 0)) * self._gains[:, None] ** 2
        cosines = abs(self._gains) * np.linalg.norm(steps_mm, axis=1) / np.linalg.norm(self.step_mm)
        self._bearing_errors_deg = np.degrees(np.arccos(np.minimum(cosines, 1)))

    def unlikeliness(self) -> float:
        """Seen the wrong way round, a swing bends away from the base, not towards it."""
        sideways = np.array([-self.step_mm[1], self.step_mm[0], 0]) / np.linalg.norm(self.step_mm)
        bend_errors = (self._bends_mm - self._bend_mm) @ sideways / BEND_NOISE_MM
        by_joint = bend_errors**2 + (self._bearing_errors_deg / BEARING_NOISE_DEG) ** 2
        return float(by_joint.min() + (math.hypot(*self._place_error_mm) / PLACE_NOISE_MM) ** 2)

    def gain_of(self, joint: int) -> float:
        drive, titles = self._design.drive, [each.title for each in self._design.joints]
        errors_deg, sizes = self._bearing_errors_deg, abs(self._gains)
        is_along = errors_deg < MOST_BEARING_ERROR_DEG
        fits = is_along & (sizes > drive.gains[0]) & (sizes < drive.gains[1])

        best = int(np.argmin(np.where(fits, errors_deg, np.inf)))
        is_better = not is_along[joint] or errors_deg[joint] - errors_deg[best] > CLEARLY_BETTER_DEG
        if fits[best] and is_better:
            raise CalibrationError(drive.says("swapped", joint=titles[joint], other=titles[best]))
        halves_mm = (
            np.diff(self._points_mm[::2], axis=0) @ self.step_mm / np.linalg.norm(self.step_mm)
        )
        is_short = is_along[joint] and sizes[joint] <= drive.gains[0]
        if is_short or halves_mm.min() < LEAST_EVEN_SHARE * halves_mm.max() - STILL_MM / 2:
            raise CalibrationError(drive.says("stalls", joint=titles[joint]))
        if not fits[joint]:
            raise CalibrationError(drive.says("strange", joint=titles[joint]))
        return float(self._gains[joint])


def _ticks_that_explain(model: ArmModel, flag_mm: Floats, start: Floats) -> Floats:
    """The pose that puts the flag where it is. Horns are never where the drawing has them."""
    ticks = start.copy()
    for _ in range(10):
        ticks += np.linalg.pinv(model.flag_per_tick(ticks).T) @ (flag_mm - model.flag(ticks, 0)) / 2
    return ticks
