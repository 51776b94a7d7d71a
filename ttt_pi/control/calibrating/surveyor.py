"""Gathering calibration's evidence: the tool is moved about, and its flag is watched."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ttt_pi.calibration.evidence import Evidence, FlagSighting
from ttt_pi.calibration.fitting import Spreads, fit_models
from ttt_pi.calibration.record import Calibration
from ttt_pi.calibration.sheet import read_sheet
from ttt_pi.control.body.feed import Feed
from ttt_pi.control.body.mover import Mover
from ttt_pi.control.workers import in_background
from ttt_pi.errors import CalibrationError, UnreachableError
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import ArmModel, Point, ServoFit
from ttt_pi.motion.planner import Planner
from ttt_pi.motion.stations import Station, grip_offset
from ttt_pi.vision.markers import RING_MIDDLE_RADIUS_MM, Flag, find_flag

STILL_S = 0.2
CONTACT_STEP_MM, CONTACT_DEFICIT_MM = 0.75, 1.3


@dataclass(frozen=True)
class Tour:
    columns: int
    rows: int
    share: float  # of the work area
    heights: tuple[float, float]  # as multiples of the travelling height


# The first is small and high, and makes the model good enough for the second to be safe.
SURVEY_TOURS = (Tour(3, 3, 0.43, (1.2, 1.5)), Tour(7, 5, 0.86, (0.6, 1.45)))
REALIGNING_TOUR = Tour(4, 3, 0.8, (1.1, 1.2))


class Surveyor:
    """Holds the evidence, and the best models so far. The mover is given each new model."""

    def __init__(
        self,
        mover: Mover,
        feed: Feed,
        start: Calibration,
        spreads: Spreads,
        layouts: list[Layout],
        step: Callable[[], None],
    ) -> None:
        self.camera = start.camera
        self.evidence = Evidence(mover.planner.layout.piece_height_mm)
        self._anchor, self._spreads = (start.camera, start.arm), spreads
        self._mover, self._feed, self._step = mover, feed, step
        self.work_area_mm = np.max([layout.work_area_mm for layout in layouts], axis=0)
        self._rng = np.random.default_rng(0)
        self._design = mover.planner.model.design
        self._use(ArmModel(self._design, start.arm))

    @property
    def model(self) -> ArmModel:
        return self._mover.planner.model

    def take_directions(self, directions: list[int]) -> None:
        servos = tuple(ServoFit(direction) for direction in directions)
        self._use(replace(self.model, fit=replace(self.model.fit, servos=servos)))
        self._anchor = self.camera, self.model.fit

    async def sight_sheet(self) -> None:
        await self._mover.glide_to(self._mover.planner.park.ticks)
        await asyncio.sleep(STILL_S)
        self.evidence.sheet = await self._feed.measure(
            lambda frame: read_sheet(frame, self.camera, self._design.marker_scale)
        )
        await self.refit()

    async def tour(self, tour: Tour) -> None:
        """Visits poses over the work area, from either side, and fits the models again."""
        for point_mm in self._zigzag(tour):
            z_mm = self._mover.planner.travel_z_mm * self._rng.uniform(*tour.heights)
            if (ticks := self._ticks_at(point_mm, z_mm)) is not None:
                await self.visit(ticks, self._rng.choice([-1.0, 1.0], len(ticks)))
            self._step()
        await self.refit()

    async def feel_for_contact(self, piece_mm: Point) -> None:
        """Lowers the tool onto the piece until the flag stops falling: the spring is giving."""
        planner = self._mover.planner
        above = planner.stations.at(piece_mm)
        await self._mover.glide_to(above.above)
        deficits_mm: list[float] = []
        for z_mm in np.arange(planner.travel_z_mm, -planner.travel_z_mm, -CONTACT_STEP_MM):
            if (ticks := self._ticks_at(piece_mm, z_mm, above.sides)) is None:
                break
            flag = await self.look_from(ticks, above.sides, run_up=not deficits_mm)
            if flag is None:
                continue
            deficits_mm.append(self.locate(flag)[2] - self.model.flag(ticks, above.sides)[2])
            if len(deficits_mm) > 1 and min(deficits_mm[-2:]) > CONTACT_DEFICIT_MM:
                for _ in range(4):
                    await self._note_pressed(ticks, above.sides)
                await self.refit()
                await self._mover.park()
                return
        raise CalibrationError(
            "the tool does not come down onto the piece. Mount it a few millimetres lower, and "
            "check that the flag rides on the tool and that the tool slides on its spring"
        )

    async def carry(self, piece_mm: Point, target_mm: Point) -> tuple[Station, Station]:
        """By the model alone, noting the flag at both ends. Returns the pick and the place."""
        mover = self._mover
        pick = mover.planner.stations.at(piece_mm)
        place = mover.planner.stations.at(target_mm, grip_offset(pick.pose(self.model), piece_mm))
        await mover.go_to(pick)
        await asyncio.gather(mover.grip(), self._note_pressed(pick.ticks, pick.sides))
        await mover.go_to(place, carrying=True)
        await self._note_pressed(place.ticks, place.sides)
        await mover.release()
        await mover.park()
        return pick, place

    async def _note_pressed(self, ticks: Floats, sides: Floats) -> None:
        if flag := await self._feed.measure(find_flag):
            self.evidence.sightings.append(FlagSighting(ticks, sides, flag, is_pressed=True))

    async def refit(self) -> None:
        self.camera, model = await in_background(
            lambda: fit_models(self.evidence, self._anchor, self._spreads, self.camera, self.model)
        )
        self._use(model)

    async def visit(self, ticks: Floats, sides: Floats, run_up: bool = True) -> Flag | None:
        if flag := await self.look_from(ticks, sides, run_up):
            self.evidence.sightings.append(FlagSighting(ticks, sides, flag))
        return flag

    async def look_from(self, ticks: Floats, sides: Floats, run_up: bool = True) -> Flag | None:
        if run_up:
            planner = self._mover.planner
            await self._mover.glide_to(planner.backed_off(ticks, sides * planner.take_up_ticks()))
        await self._mover.glide_to(ticks)
        await asyncio.sleep(max(STILL_S, self._design.settle_s))
        return await self._feed.measure(find_flag)

    def _zigzag(self, tour: Tour) -> list[Point]:
        half_width, half_depth = self.work_area_mm * tour.share
        ys = np.linspace(-half_depth, half_depth, tour.rows).tolist()
        xs = np.linspace(-half_width, half_width, tour.columns).tolist()
        return [(x, y) for column, x in enumerate(xs) for y in ys[:: (-1) ** column]]

    def _ticks_at(self, point_mm: Point, z_mm: float, sides: Floats | int = 0) -> Floats | None:
        try:
            return np.round(self.model.ticks_for(self.model.solve(point_mm, z_mm), sides))
        except UnreachableError:
            return None

    def locate(self, flag: Flag) -> Floats:
        radius_mm = RING_MIDDLE_RADIUS_MM * self._design.marker_scale
        return self.camera.locate(flag.centre_px, flag.radius_px, radius_mm)

    def _use(self, model: ArmModel) -> None:
        self._mover.planner = Planner(model, self._mover.planner.layout, proven=False)
