"""One run of calibration. Each step skips what it has finished, so a run can be taken up again."""

import cmath
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

import numpy as np

from ttt_pi.calibration.evidence import Misfit, Placement
from ttt_pi.calibration.fitting import spreads_from_the_drawing
from ttt_pi.calibration.record import Calibration, Check, PieceHeight
from ttt_pi.calibration.targets import spread_targets
from ttt_pi.calibration.travel import turn_deg
from ttt_pi.calibration.verdict import Verdict, joint_misses_deg, judge_arm
from ttt_pi.control.body.arm import Arm
from ttt_pi.control.body.eyes import Eyes
from ttt_pi.control.body.lookout import lookout
from ttt_pi.control.calibrating import handling
from ttt_pi.control.calibrating.piece_finder import PieceFinder
from ttt_pi.control.calibrating.plucking import measure_ringing
from ttt_pi.control.calibrating.prober import Prober
from ttt_pi.control.calibrating.surveyor import SURVEY_TOURS, Surveyor
from ttt_pi.control.calibrating.tool_axis import find_tool_axis
from ttt_pi.control.events import LostSightError, MisalignedError, NeedsHelpError
from ttt_pi.errors import CalibrationError, UnreachableError
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import Point
from ttt_pi.motion.reach import out_of_reach
from ttt_pi.vision.reading import Pixel
from ttt_pi.words import Message, joined, message_of

TEST_PLACEMENTS = 12
MOST_MISSED_PICKS = 3
LOOKOUT_S = 1.0  # the longest between frames, besides one at every stop
MISSED_MM = 8.0  # a piece that ends this far from its target was not carried there
SURPRISING_MM = 2.5
# Practice picks are off centre, each in a new direction, to show how the tool centres a piece.
OFF_CENTRE_MM, GOLDEN_ANGLE = 2.4, 2.4
UNMOVED_MM = 1.0
SLOWEST_RELEASE_S = 0.9  # allowed until the release has been timed


class PausedError(CalibrationError):
    """Nothing is wrong with the robot, so the run can go on."""


class Run:
    def __init__(
        self,
        arm: Arm,
        eyes: Eyes,
        drawn: Calibration,
        layouts: list[Layout],
        on_step: Callable[[], None],
    ) -> None:
        self._arm, self._eyes, self._mover = arm, eyes, arm.mover
        self._drawn, self._layouts, self._on_step = drawn, layouts, on_step
        self._design, self._layout = arm.mover.planner.model.design, arm.mover.planner.layout
        self._is_probed = self._is_plucked = self._has_touched = self._is_practised = False
        self._must_feel_table = self._layout.has_river  # a bought set is of any height
        self._knows_axis = False
        self._tours = list(SURVEY_TOURS)
        self._checks: list[Check] = []
        self._grip_s, self._release_s = 0.0, SLOWEST_RELEASE_S
        self._missed_picks = self._tries = 0
        self._forget_evidence()

    @property
    def step_count(self) -> int:
        poses = len(self._design.joints) + sum(tour.columns * tour.rows for tour in SURVEY_TOURS)
        return poses + self._design.drive.practice_placements + TEST_PLACEMENTS

    async def probe_joints(self) -> None:
        """Starts with every servo centred: the one pose that a reversed servo does not change."""
        if self._is_probed:
            return
        self._forget_evidence()
        self._require_reach()
        home = np.round(self._surveyor.model.neutral_ticks)
        await self._mover.jump_to(home)
        await self._eyes.feed.meter()
        await Prober(self._surveyor, self._on_step).probe(home)
        await self._surveyor.sight_sheet()
        # Over so short a turn, a sticky or rough gear would pass for a curve in the whole travel.
        await self._surveyor.refit(leaving=("quadratic_deg", "cubic_deg"))
        self._is_probed = True

    async def survey(self) -> None:
        surveyor, mover = self._surveyor, self._mover
        surveyor.use(surveyor.model)
        if len(self._tours) == len(SURVEY_TOURS):
            await mover.park()
            await surveyor.sight_sheet()
            parked = self._eyes.feed.last_frame
            assert parked is not None
            await surveyor.measure_outline(parked, await surveyor.tour(self._tours[0]))
            self._tours.pop(0)
        await self._eyes.feed.measure(lambda frame: None)
        async with self._lookout():  # from now on the model can tell the arm from a hand
            await mover.wake()
            while self._tours:
                await surveyor.tour(self._tours[0])
                self._tours.pop(0)
            if not self._is_plucked:
                surveyor.keep(ringing=await measure_ringing(surveyor))
                self._is_plucked = True
            await mover.park()
            if self._must_feel_table:
                await handling.feel_the_table(surveyor)
                self._must_feel_table = False
        self._require_travel()
        self._require_reach()

    async def practise(self) -> None:
        """Places the piece all over the table, fits the models to all of it, and times the tool."""
        surveyor = self._surveyor
        piece_px = await self._piece.find(was_carried=False)
        if self._is_practised:
            return
        if not self._has_touched:
            async with self._lookout():
                await handling.feel_for_contact(surveyor, self._piece.on_table(piece_px))
            self._has_touched, piece_px = True, await self._piece.find()
        self._move_as_in_play()
        targets = self._targets(self._design.drive.practice_placements, seed=1)
        for target_mm in targets[self._tries :]:
            piece_px = await self._practise_once(piece_px, target_mm)
            self._on_step()
        if self._missed_picks and not (self._knows_axis or self._design.claw):
            await find_tool_axis(surveyor, self._piece, self._lookout)
            self._knows_axis, piece_px = True, await self._piece.find()
        await surveyor.refit()
        self._move_as_in_play()
        self._release_s, self._is_practised = await self._time_release(piece_px), True

    async def examine(self) -> tuple[Calibration, Verdict]:
        """Places the piece on fresh targets exactly as in play, and judges the arm."""
        surveyor = self._surveyor
        self._move_as_in_play()
        model, misfit = surveyor.model, Misfit(surveyor.evidence)
        misses_mm = misfit.flags_mm(surveyor.camera, model)
        scatter_mm = float(np.sqrt(np.mean(np.minimum(misses_mm[:, :2] ** 2, MISSED_MM))))
        result = Calibration(
            self._drawn.made_for,
            surveyor.camera,
            model.fit,
            scatter_mm,
            passed=True,
            piece_height=self._piece_height(),
        )
        self._arm.adopt(result)
        x, y = await self._piece.find_mm()
        for target_mm in self._targets(TEST_PLACEMENTS, seed=2)[len(self._checks) :]:
            async with self._lookout():
                await self._arm.carry_unwatched((x, y), target_mm)
            x, y = await self._piece.find_mm()
            self._checks.append(Check(target_mm, (x - target_mm[0], y - target_mm[1])))
            if math.dist((x, y), target_mm) <= MISSED_MM:
                self._arm.learn_from_landing((x, y))  # servos drift as they warm up
            self._on_step()
        misses_deg = joint_misses_deg(model, misfit.ticks, misses_mm)
        verdict = judge_arm(self._checks, model, self._layout, misses_deg, self._layouts)
        if self._layout.has_river:
            remark = Message("verdict.piece_height", mm=surveyor.layout.piece_height_mm)
            verdict = replace(verdict, text=joined([verdict.text, remark]))
        if beyond := out_of_reach(self._mover.planner):
            remark = Message("verdict.out_of_reach", place=beyond[0])
            verdict = replace(verdict, text=joined([verdict.text, remark]))
        fit, checks = self._mover.planner.model.fit, tuple(self._checks)
        return replace(result, arm=fit, checks=checks, passed=verdict.passed), verdict

    async def _practise_once(self, before_px: Pixel, target_mm: Point) -> Pixel:
        placements, before_mm = self._surveyor.evidence.placements, self._piece.on_table(before_px)
        aside_mm = OFF_CENTRE_MM / 2**self._missed_picks  # the tool itself may be off centre
        aim = complex(*before_mm) + cmath.rect(aside_mm, GOLDEN_ANGLE * self._tries)
        aim_mm = aim.real, aim.imag
        if self._arm.why_unreachable(aim_mm):  # the piece may lie at the edge of the arm's reach
            aim_mm = before_mm
        async with self._lookout():
            pick, place, flags = await handling.carry(self._surveyor, before_mm, aim_mm, target_mm)
        after_px = await self._piece.find()
        self._tries += 1
        miss_mm = math.dist(self._piece.on_table(after_px), target_mm)
        if miss_mm <= MISSED_MM:
            placements.append(Placement(pick, place, before_px, after_px, flags))
            if miss_mm > SURPRISING_MM * self._design.leverage:  # or the next pick may miss
                await self._surveyor.refit()
                self._move_as_in_play()
            return after_px
        self._note_missed_pick()
        if not placements:  # the tool may only need longer to take hold
            self._grip_s = 3 * self._mover.grip_s
            self._move_as_in_play()
        return after_px

    async def _time_release(self, piece_px: Pixel) -> float:
        piece_mm = self._piece.on_table(piece_px)
        while self._mover.can_release_in_motion:
            async with self._lookout():
                timeline = await handling.drop_on_the_way(self._surveyor, piece_mm)
            before_mm, piece_mm = piece_mm, await self._piece.find_mm()
            time_s, aside_mm = handling.moment_of_landing(timeline, piece_mm)
            if aside_mm < MISSED_MM and math.dist(before_mm, piece_mm) > UNMOVED_MM:
                return time_s
            self._note_missed_pick()
        return 0.0

    def _piece_height(self) -> PieceHeight | None:
        """A run for another game keeps what an earlier one measured."""
        if not self._layout.has_river:
            return self._arm.calibration.piece_height
        drawn_mm = PieceHeight.drawn_in(self._arm.drawn_layout)
        return PieceHeight(self._surveyor.layout.piece_height_mm, drawn_mm)

    def _note_missed_pick(self) -> None:
        self._missed_picks += 1
        if self._missed_picks > MOST_MISSED_PICKS:
            never = "calibrating.claw_misses" if self._design.claw else "calibrating.no_grip"
            has_carried = self._surveyor.evidence.placements
            raise CalibrationError(Message("calibrating.drops" if has_carried else never))

    def _move_as_in_play(self) -> None:
        """At full speed and with the tool's own times, so that the placements are like play's."""
        model = self._surveyor.model
        fit = replace(model.fit, grip_s=self._grip_s, release_s=self._release_s)
        self._surveyor.use(replace(model, fit=fit), proven=True)

    def _forget_evidence(self) -> None:
        spreads = spreads_from_the_drawing(self._design)
        self._surveyor = Surveyor(
            self._mover, self._eyes.feed, self._drawn, spreads, self._layouts, self._on_step
        )
        self._piece = PieceFinder(self._surveyor)

    def _require_travel(self) -> None:
        """A servo that stops early does no harm, unless the game needs what lies beyond."""
        surveyor, planner = self._surveyor, self._mover.planner
        for stop in surveyor.end_stops:
            servos = list(surveyor.model.fit.servos)
            servos[stop.joint] = replace(servos[stop.joint], least_ticks=None, most_ticks=None)
            freed = replace(surveyor.model, fit=replace(surveyor.model.fit, servos=tuple(servos)))
            if out_of_reach(planner) != out_of_reach(replace(planner, model=freed)):
                joint, turned = (
                    self._design.joints[stop.joint].title,
                    turn_deg(surveyor.model, stop),
                )
                raise CalibrationError(
                    self._design.drive.says("short_travel", joint=joint, turned=turned)
                )

    def _require_reach(self) -> None:
        """A large board's far points are only remarked on, in the verdict."""
        for centre_mm in [(0.0, 0.0)] if self._layout.has_trays else self._layout.cell_centres():
            if reason := self._arm.why_unreachable(centre_mm):
                raise CalibrationError(Message("calibrating.board_out_of_reach", reason=reason))

    @asynccontextmanager
    async def _lookout(self) -> AsyncIterator[None]:
        eyes, area_mm = self._eyes, self._surveyor.work_area_mm
        eyes.model = self._surveyor.camera
        try:
            async with lookout(
                self._mover, eyes, eyes.feed.last_frame, pause_s=LOOKOUT_S, work_area_mm=area_mm
            ):
                yield
        except LostSightError as error:
            raise PausedError(Message("calibrating.lost_sight")) from error
        except NeedsHelpError as error:
            raise PausedError(Message("calibrating.hand")) from error
        except MisalignedError as error:  # in play the robot would realign; here that is a fault
            raise CalibrationError(message_of(error)) from error
        except UnreachableError as error:
            raise CalibrationError(
                Message("calibrating.piece_out_of_reach", reason=message_of(error))
            ) from error

    def _targets(self, count: int, seed: int) -> list[Point]:
        piece_mm, scale = self._layout.piece_diameter_mm, self._design.marker_scale

        def can_work_at(point_mm: Point) -> bool:
            is_in_view = self._surveyor.camera.shows((*point_mm, 0.0), piece_mm)
            return is_in_view and not self._arm.why_unreachable(point_mm)

        return spread_targets(self._layouts, piece_mm, scale, can_work_at, count, seed)
