"""Setting each joint ringing, folded and stretched out, and filming the flag."""

import asyncio
import math

import numpy as np

from ttt_pi.calibration.ringing import Swing, ringing_of
from ttt_pi.control.calibrating.surveyor import Surveyor
from ttt_pi.control.workers import in_background
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import Ringing
from ttt_pi.vision.markers import find_flag
from ttt_pi.vision.reading import Frame

STEP_DEG = 2.0  # on the reference arm. A larger step would blur the flag
FILM_S, REST_S = 0.6, 0.3
PLACES = ((0.0, 0.5), (0.0, -0.6))  # as shares of the work area


async def measure_ringing(surveyor: Surveyor) -> Ringing | None:
    """Only of an arm that rings sideways: a step downwards could hit the table."""
    model, swings = surveyor.model, list[Swing]()
    joints = [index for index, joint in enumerate(model.design.joints) if joint.rings]
    if model.design.drive.homes or any(model.design.joints[index].lowers for index in joints):
        return None
    for place in PLACES:
        x, y = np.multiply(place, surveyor.work_area_mm)
        if (ticks := surveyor.ticks_at((x, y), surveyor.mover.planner.travel_z_mm)) is None:
            return None
        for index in joints:
            step = math.ceil(STEP_DEG / model.design.leverage / model.shaft_deg_per_tick[index])
            swings.append(await _pluck(surveyor, ticks, np.eye(len(ticks))[index] * step))
    return await in_background(lambda: ringing_of(swings))


async def _pluck(surveyor: Surveyor, start: Floats, step: Floats) -> Swing:
    feed, film = surveyor.feed, list[tuple[float, Frame]]()
    clock, design = asyncio.get_running_loop().time, surveyor.model.design
    before = await surveyor.look_from(start, np.ones_like(start))
    await surveyor.mover.snap_to(start + step)
    until_s = clock() + FILM_S * math.sqrt(design.leverage)
    while clock() < until_s:  # the frames are read afterwards, or a Pi would drop some
        frame = await feed.measure(lambda frame: frame, fresh=False)
        film.append((feed.last_frame_at_s, frame))
    await asyncio.sleep(REST_S)
    after = await feed.measure(find_flag)
    flags = await in_background(lambda: [(time_s, find_flag(frame)) for time_s, frame in film])
    seen = [(time_s, *flag.centre_px) for time_s, flag in flags if flag]
    if not (before and after and seen):
        return np.zeros(0), np.zeros(0)
    times_s, places_px = np.array(seen)[:, 0], np.array(seen)[:, 1:]
    way_px = np.subtract(after.centre_px, before.centre_px)
    return times_s, (places_px - before.centre_px) @ way_px / max(way_px @ way_px, 1e-9)
