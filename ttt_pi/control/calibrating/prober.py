"""The first step of calibration: the sheet is found, and each joint is moved a little, alone."""

from collections.abc import Callable

import numpy as np

from ttt_pi.calibration.picture import has_moved, why_unusable
from ttt_pi.calibration.probing import STEPS, Trace, judge_traces
from ttt_pi.calibration.sheet import dots_in, merged, number_dots
from ttt_pi.control.calibrating.surveyor import Surveyor
from ttt_pi.control.workers import in_background
from ttt_pi.errors import CalibrationError
from ttt_pi.motion.design import ArmDesign
from ttt_pi.motion.kinematics import Floats
from ttt_pi.vision.markers import Flag
from ttt_pi.words import Message

SEARCH_DEG = (-25, 25, -50, 50)


class Prober:
    """Nothing is known yet of the camera, so it gathers pixels first and judges them afterwards."""

    def __init__(self, surveyor: Surveyor, step_done: Callable[[], None]) -> None:
        self._surveyor, self._step_done = surveyor, step_done
        self._design, self._feed = surveyor.model.design, surveyor.feed
        self._dots_px = np.zeros((0, 2))  # from several poses, since each hides some

    async def probe(self, home: Floats) -> None:
        """Tells the surveyor where the camera is, and which way and how far each joint runs."""
        surveyor = self._surveyor
        try:
            traces = await self._trace_all(home)
            sheet = await in_background(
                lambda: number_dots(self._dots_px, self._design.marker_scale)
            )
        except CalibrationError:
            if cause := await self._feed.measure(why_unusable):
                raise CalibrationError(cause) from None
            raise
        camera = await surveyor.camera_from(sheet)
        surveyor.start_from(
            *await in_background(lambda: judge_traces(traces, camera, surveyor.model))
        )

    async def _trace_all(self, home: Floats) -> list[Trace]:
        design, traces = self._design, list[Trace]()
        first = await self._feed.measure(lambda frame: frame)
        failure = design.drive.says("no_motion")
        for start in _starting_poses(design, home):
            if not await self._surveyor.look_from(start, np.ones_like(home)):
                if failure.key.endswith("no_motion") and await self._feed.measure(
                    lambda frame: has_moved(first, frame)
                ):
                    failure = Message("calibrating.no_flag")
                continue
            for joint in range(len(traces), len(design.joints)):
                if not (trace := await self._trace_freely(start, joint)):
                    failure = Message("calibrating.flag_lost", joint=design.joints[joint].title)
                    break  # another start may leave the flag more room in the picture
                traces.append(trace)
                self._step_done()
            else:
                return traces
        raise CalibrationError(failure)

    async def _trace_freely(self, start: Floats, joint: int) -> Trace | None:
        """An arm that sags can rest its tool on the table with the lift still near its centre."""
        trace, drawn = await self._trace(start, joint), self._design.joints[joint]
        if trace and drawn.lowers and not drawn.rings and (way := trace.way_off_the_table):
            del self._surveyor.evidence.sightings[-len(STEPS) :]
            rise = way * STEPS[-1] * trace.ticks_per_step
            return await self._trace(start + np.eye(len(start))[joint] * rise, joint)
        return trace

    async def _trace(self, start: Floats, joint: int) -> Trace | None:
        design, flags = self._design, list[Flag]()
        step = step_ticks(design, joint)
        for multiple in STEPS:
            ticks = start + np.eye(len(start))[joint] * step * multiple
            flag = await self._surveyor.visit(ticks, np.ones_like(start), run_up=not flags)
            if flag is None:
                return None
            flags.append(flag)
            if multiple in (STEPS[0], STEPS[-1]) and not design.joints[joint].lowers:
                await self._note_dots(flag)
        return Trace(start, step, flags)

    async def _note_dots(self, flag: Flag) -> None:
        frame, rough, scale = (
            self._feed.last_frame,
            self._surveyor.camera,
            self._design.marker_scale,
        )
        assert frame is not None
        dots_px = await in_background(lambda: dots_in(frame, rough, scale))
        is_off_the_flag = np.linalg.norm(dots_px - flag.centre_px, axis=1) > 2 * flag.radius_px
        self._dots_px = merged(self._dots_px, dots_px[is_off_the_flag])


def step_ticks(design: ArmDesign, index: int) -> int:
    joint, steps = design.joints[index], design.drive.probe_steps
    step_deg = steps.sideways
    if joint.lowers:
        step_deg = steps.lowering_link if joint.rings else steps.lift
    return round(step_deg / design.gains[index] / design.degrees_per_tick)


def _starting_poses(design: ArmDesign, home: Floats) -> list[Floats]:
    """A dead servo may have left the flag outside the picture; the live ones can fetch it."""
    swinging = [i for i, joint in enumerate(design.joints) if not joint.lowers]
    turns = np.eye(len(home))[swinging] / design.degrees_per_tick / design.gains
    swings = [row * degrees for row in turns for degrees in SEARCH_DEG]
    return [np.rint(home + turn) for turn in (0 * home, *swings)]
