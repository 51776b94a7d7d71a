"""Whether an arm is good enough to play, and if not, what to tighten."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.calibration.evidence import Misfit
from ttt_pi.calibration.record import Check
from ttt_pi.errors import CalibrationError
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import ArmModel

# A miss of 3.5 σ on either axis comes about once in a thousand placements.
SAFE_SIGMAS = 3.5
LOOSE_DEG = 2.5
UNSTEADY_DEG = 0.25
SAGGING_MM = 5.0
FEWEST_SIGHTINGS = 7
AGREEMENT_MM = 0.6


@dataclass(frozen=True)
class Verdict:
    passed: bool
    text: str


def headline(passed: bool, layout: Layout) -> str:
    return f"{'Good' if passed else 'Not good'} enough for {_purpose(layout)}"


def judge_arm(
    checks: list[Check],
    arm: ArmModel,
    layout: Layout,
    joint_misses_deg: Floats,
    others: Iterable[Layout] = (),
) -> Verdict:
    """It passes or fails on `layout`, and is told of any `others` that are too tight for it."""
    errors_mm = np.array([check.error_mm for check in checks])
    worst_mm = float(np.linalg.norm(errors_mm, axis=1).max())
    rare_mm = max(worst_mm, SAFE_SIGMAS * float(np.sqrt(np.mean(errors_mm**2))))
    room = "a stone may be {:.1f} mm out" if layout.on_crossings else "a line is {:.1f} mm away"
    passed = rare_mm < layout.tolerance_mm
    figures = (
        f"The worst of {len(checks)} test placements missed by {worst_mm:.1f} mm, a rare one may "
        f"miss by {rare_mm:.1f} mm, and {room.format(layout.tolerance_mm)}."
    )
    remarks = [
        f"With {_purpose(other)} it will sometimes need a second try."
        for other in others
        if rare_mm >= other.tolerance_mm
    ]
    if not passed:
        remarks = _advice(arm, joint_misses_deg)
    return Verdict(passed, " ".join([f"{headline(passed, layout)}.", figures, *remarks]))


def require_agreement(misfit: Misfit, camera: CameraModel, arm: ArmModel, usual_mm: float) -> None:
    """Refuses models that explain the flag's sightings much worse than calibration once did."""
    if len(misfit.ticks) < FEWEST_SIGHTINGS:
        raise CalibrationError(
            "the flag on the arm is out of sight. Check that it is in place, that the motors are "
            "plugged in and free, and that the camera still points at the table"
        )
    misses_mm = misfit.flags_mm(camera, arm)
    if np.sqrt(np.mean(misses_mm[:, :2] ** 2)) > max(AGREEMENT_MM, 2 * usual_mm):
        unsteadiness_deg = np.std(joint_misses_deg(arm, misfit.ticks, misses_mm), axis=0)
        joint = arm.design.joints[int(np.argmax(unsteadiness_deg))]
        raise CalibrationError(
            f"the arm does not go where it is sent; most likely the {joint.name} is stalled or "
            f"loose. Free it and tighten its {_coupling(arm)}"
        )


def joint_misses_deg(arm: ArmModel, ticks: Floats, flag_misses_mm: Floats) -> Floats:
    """For each sighting of the flag, the servo errors that would explain its sideways miss."""
    per_degree = np.array([arm.flag_per_tick(row)[:, :2].T for row in ticks]) / arm.degrees_per_tick
    return np.asarray((np.linalg.pinv(per_degree) @ flag_misses_mm[:, :2, None])[..., 0])


def _purpose(layout: Layout) -> str:
    return f"stones {layout.pitch_mm:g} mm apart" if layout.has_trays else "the contest"


def _coupling(arm: ArmModel) -> str:
    return "belt" if arm.design.is_gantry else "horn"


def _advice(arm: ArmModel, misses_deg: Floats) -> list[str]:
    advice = []
    unit, motor = (" mm", "motor") if arm.design.is_gantry else ("°", "servo")
    unsteadiness_deg = np.sqrt(np.mean(misses_deg**2, axis=0))
    for joint, servo, unsteady_deg in zip(
        arm.design.joints, arm.fit.servos, unsteadiness_deg, strict=True
    ):
        if joint.rings and servo.backlash_deg > LOOSE_DEG:
            advice.append(
                f"The {joint.name} has {servo.backlash_deg:.1f}{unit} of play: tighten its "
                f"{_coupling(arm)}."
            )
        if unsteady_deg > max(UNSTEADY_DEG, unsteadiness_deg.max() / 2):
            advice.append(
                f"The {joint.name} stops {unsteady_deg:.1f}{unit} from where it should: tighten "
                f"its mount, free anything that it rubs on, or change the {motor}."
            )
    if arm.fit.sag_mm > SAGGING_MM:
        advice.append(
            f"The arm sags {arm.fit.sag_mm:.0f} mm when stretched out: stiffen the links."
        )
    return advice or [
        "The joints are steady, so pieces move as they are gripped or let go: level the tool, "
        "tighten it on its slide, or use smaller pieces."
    ]
