"""Judging each servo from how the flag moves when it alone is turned."""

import numpy as np

from ttt_pi.errors import CalibrationError
from ttt_pi.motion.design import ArmDesign
from ttt_pi.motion.kinematics import Floats

# The camera is not calibrated yet, and alone can put a bearing 20° out.
MOST_BEARING_ERROR_DEG = 32.0
CLEARLY_BETTER_DEG = 12.0
PLAUSIBLE_GAINS = (0.6, 1.6)
LEAST_EVEN_SHARE = 0.45  # of the largest step, which the smallest must reach
STILL_MM = 1.5

SERVO_COMPLAINTS = {
    "unseen": "the flag on the arm never came into view. Check that the servo supply is on, that "
    "every servo is plugged in, and that the flag is stuck on top of the tool, face up",
    "still": "the {name} servo does not move: it is unplugged, or stalled against something. "
    "Check its plug, its channel in arm.channels and the servo supply",
    "swapped": "the {name}'s channel moves the {other}: their plugs are swapped. "
    "Swap them back, or change arm.channels",
    "stalls": "the {name} servo stalls part of the way. Free whatever it runs into, tighten its "
    "horn, and check that the servo supply holds 5 V",
    "strange": "the {name} does not move as a {name} should. Check arm.preset, that it is a "
    "180° servo, and that the arm stands at the top of the picture",
}
AXIS_COMPLAINTS = {
    "unseen": "the flag on the gantry never came into view. Check the motors' supply, "
    "gantry.travel_mm, and that the flag is stuck on top of the tool, face up",
    "still": "the {name} axis does not move. Check its motor's plug, its belt and its supply",
    "swapped": "the {name} axis runs where {other} should. Turn the camera until the bridge lies "
    "across the picture",
    "stalls": "the {name} axis falls short or stalls. Check its steps per millimetre in the "
    "firmware, its belt, and that nothing is in its way",
    "strange": "the {name} axis does not move as it is told. Check its steps per millimetre in the "
    "firmware, camera.height_mm, and that the bridge lies across the picture",
}


def complaint(design: ArmDesign, fault: str, **names: str) -> CalibrationError:
    complaints = AXIS_COMPLAINTS if design.is_gantry else SERVO_COMPLAINTS
    return CalibrationError(complaints[fault].format(**names))


def judge_servo(
    joint: int, design: ArmDesign, path_mm: Floats, ticks_per_step: float, mm_per_tick: Floats
) -> float:
    """The servo's gain, negative if it runs backwards. A servo that is amiss is named.

    `path_mm` is where the flag was seen at evenly spaced pulses. Row j of `mm_per_tick` is how it
    would move if joint j were the one turning.
    """
    names = [each.name for each in design.joints]
    name = names[joint]
    travel_mm = path_mm[-1] - path_mm[0]
    if np.linalg.norm(travel_mm) < STILL_MM:
        raise complaint(design, "still", name=name)
    moved = travel_mm / (ticks_per_step * (len(path_mm) - 1))
    gains = mm_per_tick @ moved / np.sum(mm_per_tick**2, axis=1)
    alignment = abs(gains) * np.linalg.norm(mm_per_tick, axis=1) / np.linalg.norm(moved)
    errors_deg = np.degrees(np.arccos(np.minimum(alignment, 1)))
    is_along = errors_deg < MOST_BEARING_ERROR_DEG
    fits = is_along & (abs(gains) > PLAUSIBLE_GAINS[0]) & (abs(gains) < PLAUSIBLE_GAINS[1])

    best = int(np.argmax(alignment * fits))
    is_better = not fits[joint] or errors_deg[joint] - errors_deg[best] > CLEARLY_BETTER_DEG
    if fits[best] and is_better:
        raise complaint(design, "swapped", name=name, other=names[best])
    steps_mm = np.diff(path_mm, axis=0) @ travel_mm / np.linalg.norm(travel_mm)
    is_short = is_along[joint] and abs(gains[joint]) <= PLAUSIBLE_GAINS[0]
    if is_short or steps_mm.min() < LEAST_EVEN_SHARE * steps_mm.max() - STILL_MM / 2:
        raise complaint(design, "stalls", name=name)
    if not fits[joint]:
        raise complaint(design, "strange", name=name)
    return float(gains[joint])
