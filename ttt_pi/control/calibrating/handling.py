"""Calibration's moves that touch: feeling for the table and the piece, carrying and dropping."""

import asyncio
import math

import numpy as np

from ttt_pi.calibration.evidence import FlagSighting
from ttt_pi.control.calibrating.surveyor import STILL_S, Surveyor
from ttt_pi.control.workers import alongside
from ttt_pi.errors import CalibrationError, UnreachableError
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmModel, Point, turned
from ttt_pi.motion.stations import Station, StationPicker
from ttt_pi.vision.markers import Flag
from ttt_pi.words import Message

CONTACT_STEP_MM, CONTACT_DEFICIT_MM = 0.75, 1.3
PRESSED_SIGHTINGS = 4
ABOVE_TABLE_MM, INTO_TABLE_MM = 10.0, 2.5
TABLE_SPOTS_MM = ((-130.0, -65.0), (-130.0, 65.0), (130.0, 65.0), (130.0, -65.0))
# The piece is carried at a steady speed just above the table, and switched off on the way.
DROP_PATH_MM = ((-50.0, 8.0), (50.0, 8.0))
DROP_HEIGHT_MM, DROP_PATH_S, DROP_AFTER_S, DROP_SAMPLE_S = 3.0, 1.0, 0.3, 0.01
LAG_MARGIN_S = 0.06  # the arm trails its commands, which makes a release look quicker than it is

Timeline = list[tuple[float, Floats]]  # seconds since the switch, and where the piece then was


async def feel_the_table(surveyor: Surveyor) -> None:
    """The bare sheet is what a piece's height is measured from."""
    await feel_for_contact(surveyor, (0.0, 0.0), on_table=True)
    mover = surveyor.mover
    stations = StationPicker(surveyor.model, -INTO_TABLE_MM, mover.planner.travel_z_mm)
    for spot_mm in TABLE_SPOTS_MM:
        try:
            station = stations.at(spot_mm)
        except UnreachableError:
            continue
        await mover.go_to(station)
        await asyncio.sleep(STILL_S)
        for _ in range(PRESSED_SIGHTINGS):
            await surveyor.note_pressed(station.ticks, station.sides, on_table=True)
    await mover.park()


async def feel_for_contact(surveyor: Surveyor, piece_mm: Point, *, on_table: bool = False) -> None:
    """Lowers the tool onto the piece until the flag stops falling: the spring is giving."""
    mover = surveyor.mover
    if surveyor.model.design.claw:  # its fingers go down to the table, and must not hit the piece
        piece_mm = piece_mm[0], piece_mm[1] - 2 * surveyor.layout.piece_diameter_mm
    above, travel_z_mm = mover.planner.stations.at(piece_mm), mover.planner.travel_z_mm
    await mover.glide_to(above.above)
    deficits_mm: list[float] = []
    start_mm = ABOVE_TABLE_MM if on_table else travel_z_mm
    for z_mm in np.arange(start_mm, -travel_z_mm, -CONTACT_STEP_MM):
        if (ticks := surveyor.ticks_at(piece_mm, z_mm, above.sides)) is None:
            break
        flag = await surveyor.look_from(ticks, above.sides, run_up=not deficits_mm)
        if flag is None:
            continue
        deficits_mm.append(surveyor.miss_mm(FlagSighting(ticks, above.sides, flag))[2])
        if len(deficits_mm) > 1 and min(deficits_mm[-2:]) > CONTACT_DEFICIT_MM:
            for _ in range(PRESSED_SIGHTINGS):
                await surveyor.note_pressed(ticks, above.sides, on_table=on_table)
            await surveyor.refit()
            await mover.park()
            return
    key = "calibrating.no_table" if on_table else "calibrating.no_contact"
    raise CalibrationError(Message(key if deficits_mm else "verdict.flag_out_of_sight"))


async def carry(
    surveyor: Surveyor, piece_mm: Point, aim_mm: Point, target_mm: Point
) -> tuple[Station, Station, tuple[Flag | None, Flag | None]]:
    """By the model alone. Returns the pick, the place, and the flag as it was seen at each."""
    mover, model = surveyor.mover, surveyor.model
    pick = mover.planner.stations.at(aim_mm)
    place = mover.planner.stations.at(target_mm, model.grip(pick.pose(model), piece_mm))
    await mover.go_to(pick)
    _, at_pick = await asyncio.gather(mover.grip(), surveyor.note_pressed(pick.ticks, pick.sides))
    await mover.go_to(place, carrying=True)
    at_place = await surveyor.note_pressed(place.ticks, place.sides)
    await mover.release()
    await mover.park()
    return pick, place, (at_pick, at_place)


async def drop_on_the_way(surveyor: Surveyor, piece_mm: Point) -> Timeline:
    """Where the piece then lands on its path tells how long the tool held on."""
    mover, model, planner = surveyor.mover, surveyor.model, surveyor.mover.planner
    pick = planner.stations.at(piece_mm)
    height_mm = planner.layout.piece_height_mm
    fall_mm = DROP_HEIGHT_MM + (height_mm if model.design.claw else 0)  # or a finger would push it
    low = StationPicker(model, height_mm + fall_mm, planner.travel_z_mm)
    start, end = (low.at(point_mm) for point_mm in DROP_PATH_MM)
    clock, samples = asyncio.get_running_loop().time, list[tuple[float, Floats]]()

    async def sample() -> None:
        began_s = clock()
        while True:
            samples.append((clock() - began_s, mover.ticks))
            await asyncio.sleep(DROP_SAMPLE_S)

    async def let_go() -> None:
        await asyncio.sleep(DROP_AFTER_S)
        async with alongside(sample()):
            await mover.release()

    await mover.go_to(pick)
    await asyncio.gather(mover.grip(), surveyor.note_pressed(pick.ticks, pick.sides))
    await mover.go_to(start, carrying=True)
    await asyncio.gather(mover.glide_to(end.ticks, DROP_PATH_S), let_go())
    await mover.park()
    grip_mm, sides = model.grip(pick.pose(model), piece_mm), np.sign(end.ticks - start.ticks)
    return [(time_s, _piece_at(model, ticks, sides, grip_mm)) for time_s, ticks in samples]


def moment_of_landing(timeline: Timeline, landed_mm: Point) -> tuple[float, float]:
    """How long to allow for a release, and how far from its path the piece was found."""
    aside_mm, time_s = min((math.dist(at_mm, landed_mm), time_s) for time_s, at_mm in timeline)
    return time_s + LAG_MARGIN_S, aside_mm


def _piece_at(model: ArmModel, ticks: Floats, sides: Floats, grip_mm: Floats) -> Floats:
    pose = model.pose(ticks, sides)
    return np.asarray(pose[:2] + turned(grip_mm, pose[3]))
