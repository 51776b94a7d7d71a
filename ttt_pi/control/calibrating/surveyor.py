"""Gathering calibration's evidence: the tool is moved about, and its flag is watched."""

import asyncio
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.calibration.evidence import Evidence, FlagSighting, Misfit, locate_flag
from ttt_pi.calibration.fitting import ANY_CAMERA, Spreads, fit_models
from ttt_pi.calibration.plausibility import require_plausible
from ttt_pi.calibration.record import Calibration
from ttt_pi.calibration.sheet import SheetSighting, read_sheet
from ttt_pi.calibration.travel import EndStop, outwards, ticks_reached, with_travel
from ttt_pi.calibration.verdict import require_agreement
from ttt_pi.control.body.feed import Feed
from ttt_pi.control.body.mover import Mover
from ttt_pi.control.workers import in_background
from ttt_pi.errors import CalibrationError, UnreachableError
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import ArmModel, Point, ServoFit
from ttt_pi.motion.planner import Planner
from ttt_pi.vision.hands.outline import outline_mm
from ttt_pi.vision.markers import Flag, find_flag
from ttt_pi.vision.reading import Frame
from ttt_pi.words import Message

STILL_S, STILL_TRIES = 0.2, 3
WORKABLE_MM = 1.0  # of scatter in the flag's place; at twice this, no piece could be placed well
PROBE_PRECISION = 0.15  # a gain that is nearer than this to the drawing's is taken as that
THINNEST_PIECE_MM = 2.0
LEAST_SHORTFALL_DEG = 3.0  # more than backlash


@dataclass(frozen=True)
class Tour:
    columns: int
    rows: int
    share: float  # of the work area
    heights: tuple[float, float]  # as multiples of the travelling height


# The first is small and high, and makes the model good enough for the second to be safe.
SURVEY_TOURS = (Tour(3, 3, 0.43, (1.0, 1.3)), Tour(7, 5, 0.86, (0.6, 1.3)))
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
        self.camera, self.mover, self.feed = start.camera, mover, feed
        self.layout = mover.planner.layout
        self.evidence = Evidence(self.layout.piece_height_mm)
        self.work_area_mm = np.max([layout.work_area_mm for layout in layouts], axis=0)
        self._anchor, self._spreads = (start.camera, start.arm), spreads
        self.end_stops: list[EndStop] = []
        self._step = step
        self._rng = np.random.default_rng(0)
        self._design = mover.planner.model.design
        self.use(ArmModel(self._design, start.arm))

    def use(self, model: ArmModel, *, proven: bool = False) -> None:
        self.model = model
        self.mover.planner = Planner(model, self.layout, proven)

    async def camera_from(self, sheet: SheetSighting) -> CameraModel:
        camera, only_dots = self.camera.posed_by(sheet.dots_mm, sheet.dots_px), Evidence(0, sheet)
        anchor = camera, self.model.fit
        fitted, _ = await in_background(
            lambda: fit_models(only_dots, anchor, ANY_CAMERA, camera, self.model)
        )
        require_plausible(fitted, self.model)
        return fitted

    def start_from(self, camera: CameraModel, gains: list[float]) -> None:
        """`gains` are beside the drawing's, and negative for a motor that runs backwards."""
        servos = tuple(
            ServoFit(
                direction=1 if gain > 0 else -1,
                gain=drawn * (abs(gain) if abs(abs(gain) - 1) > PROBE_PRECISION else 1),
            )
            for gain, drawn in zip(gains, self._design.gains, strict=True)
        )
        self.camera = camera
        self.use(replace(self.model, fit=replace(self.model.fit, servos=servos)))
        lens = self._anchor[0]  # the sheet alone says little about it
        pose = replace(lens, position_mm=camera.position_mm, lean_deg=camera.lean_deg)
        self._anchor = pose, self.model.fit

    async def sight_sheet(self) -> None:
        scale = self._design.marker_scale
        self.evidence.sheet = await self.feed.measure(
            lambda frame: read_sheet(frame, self.camera, scale)
        )

    async def tour(self, tour: Tour) -> list[tuple[Frame, Floats]]:
        """Visits poses over the work area, from either side, and fits the models again.

        Returns what the camera saw at each, and its ticks.
        """
        views, planner = [], self.mover.planner
        fingers_mm = planner.layout.piece_height_mm if self._design.claw else 0.0
        for point_mm in self._zigzag(tour):
            z_mm = planner.travel_z_mm * self._rng.uniform(*tour.heights) + fingers_mm
            if (ticks := self.ticks_at(point_mm, z_mm)) is not None:
                sides = self._rng.choice([-1.0, 1.0], len(ticks))
                if flag := await self.visit(ticks, sides):
                    frame = self.feed.last_frame
                    if await self._is_within_travel(FlagSighting(ticks, sides, flag)):
                        assert frame is not None
                        views.append((frame, ticks))
            self._step()
        await self.refit()
        return views

    async def measure_outline(self, parked: Frame, views: list[tuple[Frame, Floats]]) -> None:
        skeleton, camera = self.model.skeleton, self.camera
        poses = [(frame, skeleton(ticks)) for frame, ticks in views]
        parked_mm = skeleton(self.mover.planner.park.ticks)
        found_mm = await in_background(
            lambda: outline_mm(parked, parked_mm, poses, camera, self.work_area_mm)
        )
        self.keep(outline_mm=found_mm)

    def keep(self, **measured: Any) -> None:
        """Fields of the arm's fit that are measured directly, and that later fits leave alone."""
        self._anchor = self._anchor[0], replace(self._anchor[1], **measured)
        self.use(replace(self.model, fit=replace(self.model.fit, **measured)))

    def expect(self, name: str, measured: Any, spread: float) -> None:
        """A field that was measured to within `spread`, and that later fits may refine."""
        self._spreads = {**self._spreads, name: spread}
        self.keep(**{name: measured})

    def measure_piece(self) -> None:
        """If the tool has pressed on the bare table, and on the piece, that gives its height."""
        if len({s.is_on_table for s in self.evidence.sightings if s.is_pressed}) < 2:
            return
        height_mm = Misfit(self.evidence).piece_height_mm(self.camera, self.model)
        if not height_mm > THINNEST_PIECE_MM:  # it came down beside the piece
            raise CalibrationError(Message("calibrating.no_contact"))
        self.evidence.piece_height_mm = height_mm
        self.layout = replace(self.layout, piece_height_mm=height_mm)

    async def refit(self, leaving: Container[str] = ()) -> None:
        """`leaving` names parameters that the evidence so far says nothing about."""
        self.measure_piece()
        spreads = {name: each for name, each in self._spreads.items() if name not in leaving}
        camera, model = await in_background(
            lambda: fit_models(self.evidence, self._anchor, spreads, self.camera, self.model)
        )
        # First, because one unsteady joint makes the fit of every joint wild.
        require_agreement(Misfit(self.evidence), camera, model, WORKABLE_MM * self._design.leverage)
        require_plausible(camera, model)
        self.camera = camera
        self.use(with_travel(model, camera, self.end_stops))

    async def visit(self, ticks: Floats, sides: Floats, run_up: bool = True) -> Flag | None:
        if flag := await self.look_from(ticks, sides, run_up):
            self.evidence.sightings.append(FlagSighting(ticks, sides, flag))
        return flag

    async def look_from(self, ticks: Floats, sides: Floats, run_up: bool = True) -> Flag | None:
        if run_up:
            planner = self.mover.planner
            await self.mover.glide_to(planner.backed_off(ticks, sides * planner.take_up_ticks()))
        await self.mover.glide_to(ticks)
        await asyncio.sleep(max(STILL_S, self._design.settle_s))
        return await self.feed.measure(find_flag)

    async def note_pressed(
        self, ticks: Floats, sides: Floats, *, on_table: bool = False
    ) -> Flag | None:
        if flag := await self.feed.measure(find_flag):
            self.evidence.sightings.append(FlagSighting(ticks, sides, flag, True, on_table))
        return flag

    def ticks_at(self, point_mm: Point, z_mm: float, sides: Floats | int = 0) -> Floats | None:
        try:
            return np.round(self.model.ticks_for(self.model.solve(point_mm, z_mm), sides))
        except UnreachableError:
            return None

    def miss_mm(self, sighting: FlagSighting) -> Floats:
        misses_mm = Misfit(Evidence(0, sightings=[sighting])).flags_mm(self.camera, self.model)
        return np.asarray(misses_mm[0])

    async def _is_within_travel(self, sighting: FlagSighting) -> bool:
        """A joint that fell short is at the end of its travel if its last stretch moves nothing.

        From then on it is sent no further, and what was seen beyond that end is forgotten.
        """
        model, ticks = self.model, sighting.ticks
        sides = outwards(model, ticks)
        short_ticks = sides * (ticks - ticks_reached(sighting, self.camera, model))
        short_deg = short_ticks * model.shaft_deg_per_tick
        for index, joint in enumerate(self._design.joints):
            if not joint.rings or short_deg[index] < LEAST_SHORTFALL_DEG:
                continue
            stretch = np.eye(len(ticks))[index] * np.round(sides * short_ticks / 2)
            if await self._moves_nothing(ticks, stretch, sides):
                self.end_stops.append(EndStop(index, sighting))
                self.use(with_travel(model, self.camera, self.end_stops))
                least, most = self.model.travel_ticks
                self.evidence.sightings = [
                    s for s in self.evidence.sightings if all((least < s.ticks) & (s.ticks < most))
                ]
                return False
        return True

    async def _moves_nothing(self, ticks: Floats, stretch: Floats, sides: Floats) -> bool:
        """Every time: a loose joint wanders, and so may once seem to have stood still."""
        expected_mm = stretch @ self.model.flag_per_tick(ticks)
        for _ in range(STILL_TRIES):
            inner = await self.look_from(ticks - stretch, sides)
            outer = await self.look_from(ticks, sides, run_up=False)
            if not (inner and outer):
                return False
            moved_mm = np.subtract(
                *(locate_flag(f, self.camera, self.model) for f in (outer, inner))
            )
            if abs(moved_mm @ expected_mm) >= expected_mm @ expected_mm / 4:
                return False
        return True

    def _zigzag(self, tour: Tour) -> list[Point]:
        half_width, half_depth = self.work_area_mm * tour.share
        ys = np.linspace(-half_depth, half_depth, tour.rows).tolist()
        xs = np.linspace(-half_width, half_width, tour.columns).tolist()
        return [(x, y) for column, x in enumerate(xs) for y in ys[:: (-1) ** column]]
