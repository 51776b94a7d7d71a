"""The first step of calibration: each joint is moved a little, alone, and judged."""

from collections.abc import Callable

import numpy as np

from ttt_pi.calibration.probing import complaint, judge_servo
from ttt_pi.control.calibrating.surveyor import Surveyor
from ttt_pi.errors import CalibrationError
from ttt_pi.motion.design import ArmDesign, Joint
from ttt_pi.motion.kinematics import Floats
from ttt_pi.vision.markers import Flag

PROBE_STEPS = (-2, -1, 0, 1, 2)
SEARCH_DEG = (-25, 25, -50, 50)


async def probe_joints(surveyor: Surveyor, home: Floats, step_done: Callable[[], None]) -> None:
    """Tells the surveyor which way each joint runs."""
    model, design = surveyor.model, surveyor.model.design
    home, flag = await _bring_flag_into_view(surveyor, home)
    mm_per_tick = model.flag_per_tick(_ticks_that_explain(surveyor, flag, home))
    directions = []
    for index, joint in enumerate(design.joints):
        step = round(_step_deg(design, joint) / model.degrees_per_tick)
        path_mm = await _trace(surveyor, home, index, step)
        directions.append(1 if judge_servo(index, design, path_mm, step, mm_per_tick) > 0 else -1)
        step_done()
    surveyor.take_directions(directions)


def _step_deg(design: ArmDesign, joint: Joint) -> float:
    """Far enough to see, and never so far as to reach the table."""
    if design.is_gantry:
        return 3.0 if joint.lowers else 15.0
    if not joint.lowers:
        return 6.0
    return 2.5 if joint.rings else 11.0


async def _bring_flag_into_view(surveyor: Surveyor, home: Floats) -> tuple[Floats, Flag]:
    """A dead servo may have left the flag outside the picture; the live ones can fetch it."""
    design = surveyor.model.design
    swinging = [i for i, joint in enumerate(design.joints) if not joint.lowers]
    turns = np.eye(len(home))[swinging] / design.degrees_per_tick
    for turn in (0 * home, *(row * degrees for row in turns for degrees in SEARCH_DEG)):
        ticks: Floats = np.rint(home + turn)
        flag = await surveyor.look_from(ticks, np.ones_like(home))
        if flag and np.all(abs(surveyor.locate(flag)[:2]) < surveyor.work_area_mm):
            return ticks, flag
    raise complaint(design, "unseen")


def _ticks_that_explain(surveyor: Surveyor, flag: Flag, home: Floats) -> Floats:
    """The pose that puts the flag where it is. Horns are never where the drawing has them."""
    model, ticks = surveyor.model, home.copy()
    for _ in range(10):
        miss_mm = surveyor.locate(flag) - model.flag(ticks, 0)
        miss_mm[2] = 0  # its height is not known until the camera's is
        ticks += np.linalg.pinv(model.flag_per_tick(ticks).T) @ miss_mm / 2
    return ticks


async def _trace(surveyor: Surveyor, home: Floats, joint: int, step: int) -> Floats:
    path_mm: list[Floats] = []
    for multiple in PROBE_STEPS:
        ticks = home + np.eye(len(home))[joint] * step * multiple
        flag = await surveyor.visit(ticks, np.ones_like(home), run_up=not path_mm)
        if flag is None:
            raise CalibrationError(
                f"the flag went out of sight when the {surveyor.model.design.joints[joint].name} "
                "moved. Aim the camera at the middle of the sheet, and check the motors' plugs"
            )
        path_mm.append(surveyor.locate(flag))
    return np.array(path_mm)
