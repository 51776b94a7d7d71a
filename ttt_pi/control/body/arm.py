"""Carrying a piece, and checking by sight that the arm is still where its model says."""

import asyncio
import math
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from ttt_pi.calibration.record import Calibration
from ttt_pi.control.body.eyes import Eyes
from ttt_pi.control.body.lookout import lookout
from ttt_pi.control.body.mover import Mover
from ttt_pi.control.body.parker import Parker
from ttt_pi.control.body.sighting import CORRECTABLE_MM, flag_miss_mm
from ttt_pi.control.events import Code, MisalignedError, NeedsHelpError
from ttt_pi.control.orders import Jog
from ttt_pi.control.table.transfers import Transfer
from ttt_pi.control.table.view import TableView
from ttt_pi.control.workers import in_background
from ttt_pi.errors import HardwareError
from ttt_pi.motion.drift import followed
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmModel, Point, turned
from ttt_pi.motion.planner import Planner
from ttt_pi.motion.reach import why_unreachable
from ttt_pi.motion.setup import Setup
from ttt_pi.motion.stations import Station
from ttt_pi.words import Message

# Chance and the approaches are the reference arm's. Both grow with an arm's leverage.
CHANCE_MM = 0.4  # this much of a miss is the servos' scatter, which the next try will not repeat
CLOSE_ENOUGH_MM = 0.65  # over twice the error of the look itself
APPROACHES = 3
PATIENCE_MM = 0.15  # added to what is close enough for each approach that failed


class Arm:
    def __init__(self, mover: Mover, eyes: Eyes, calibration: Calibration) -> None:
        self.mover, self.parker = mover, Parker(mover, eyes)
        self._eyes, eyes.mover = eyes, mover
        self._last_aim: tuple[Station, Floats] | None = None
        self.drawn_layout = mover.planner.layout
        self.adopt(calibration)

    def adopt(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self._eyes.model = calibration.camera
        self._use(ArmModel(self.mover.planner.model.design, calibration.arm))

    def use_setup(self, setup: Setup) -> None:
        self.drawn_layout = setup.layout
        self.mover.planner = replace(
            self.mover.planner, layout=self.calibration.corrected(setup.layout)
        )

    @property
    def is_slowed(self) -> bool:
        return self.mover.is_slowed

    @is_slowed.setter
    def is_slowed(self, is_slowed: bool) -> None:
        self.mover.is_slowed = is_slowed

    def why_unreachable(self, point_mm: Point, view: TableView | None = None) -> str | None:
        pieces_mm = [piece.at_mm for piece in view.pieces] if view else []
        return why_unreachable(self.mover.planner, point_mm, pieces_mm)

    def switch_off(self) -> None:
        self.mover.switch_off()

    async def check(self) -> None:
        await self.mover.check()

    async def is_still_parked(self) -> bool:
        """A gantry's controller may have been reset while it rested. Nothing moves."""
        if self.mover.knows_pose and self.mover.planner.model.design.drive.homes:
            with suppress(HardwareError):  # homing is the cure, and reports what it cannot mend
                await self.mover.check()
        return self.mover.is_parked

    async def park(self) -> None:
        await self.parker.park()

    async def park_unwatched(self) -> None:
        await self.parker.park_unwatched()

    def adapt(self, view: TableView) -> TableView:
        return view

    async def carry(self, transfer: Transfer, view: TableView) -> None:
        """From the park and back. A point out of reach is refused before anything moves."""
        assert self._eyes.last_clear is not None, "the chart looks before it moves"
        if self.mover.planner.model.design.claw:
            others = replace(view, pieces=tuple(p for p in view.pieces if p is not transfer.piece))
            for end_mm in (transfer.piece.at_mm, transfer.to_mm):
                if reason := self.why_unreachable(end_mm, others):
                    raise NeedsHelpError(
                        Code.CANNOT_REACH, Message("table.make_way", reason=reason)
                    )
        async with self.parker.watched(self._eyes.last_clear.frame):
            await self.carry_unwatched(transfer.piece.at_mm, transfer.to_mm)

    async def jog(self, jog: Jog) -> None:
        """Moves one joint a little, stopping at its limit."""
        mover, clear = self.mover, self._eyes.last_clear
        assert clear is not None, "the chart looks before it moves"
        if not mover.knows_pose:
            async with lookout(mover, self._eyes, clear.frame, lying_at=clear.verdict.strayed_to):
                await mover.wake()
        # Only a calibrated model can tell the arm from a hand.
        async with lookout(mover, self._eyes) if self.calibration.passed else nullcontext():
            await mover.wake()
            model = mover.planner.model
            ticks = mover.ticks.copy()
            ticks[jog.joint] += jog.servo_deg / model.degrees_per_tick
            ticks[jog.joint] = np.clip(ticks[jog.joint], *model.tick_limits()[:, jog.joint])
            await mover.glide_to(ticks)

    async def carry_unwatched(self, from_mm: Point, to_mm: Point) -> None:
        mover = self.mover
        self._last_aim = None
        pick = await in_background(lambda: mover.planner.stations.for_picking(from_mm, to_mm))
        await mover.go_to(pick)
        _, miss_mm = await asyncio.gather(mover.grip(), self._sight_flag(pick, is_pressed=True))
        is_placed = False
        if miss_mm is not None:
            tool_pose = pick.pose(mover.planner.model) + np.pad(miss_mm, (0, 2))
            is_placed = await self._place(to_mm, mover.planner.model.grip(tool_pose, from_mm))
            if not is_placed:
                await mover.go_to(pick, carrying=True)
        await mover.release()
        await mover.park()
        if not is_placed:
            raise MisalignedError(Message("fault.flag_astray"))

    def learn_from_landing(self, landed_mm: Point) -> None:
        """Each piece that the camera confirms is a free measurement of the arm."""
        if self._last_aim and self.calibration.passed:
            station, expected_mm = self._last_aim
            self._use(followed(self.mover.planner.model, station.ticks, landed_mm - expected_mm))

    async def _place(self, to_mm: Point, grip_mm: Floats) -> bool:
        """Hovers, looks, and comes down only if the piece is over its target."""
        mover, planner = self.mover, self.mover.planner
        aim_mm, misses_mm, leverage = to_mm, [], planner.model.design.leverage
        for approach in range(1, round(APPROACHES * leverage) + 1):
            place = await in_background(partial(planner.stations.at, aim_mm, grip_mm))
            pose = place.pose(planner.model)
            self._last_aim = place, pose[:2] + turned(grip_mm, pose[3])
            hover = planner.hover_over(place)
            if hover is None or self.calibration.flag_scatter_mm is None:
                await mover.go_to(place, carrying=True)
                return True
            await mover.go_to(hover, carrying=True)
            miss_mm = await self._sight_flag(hover, is_pressed=False)
            if miss_mm is None:
                self._last_aim = None
                return False
            enough_mm = CLOSE_ENOUGH_MM + PATIENCE_MM * (approach - 1)
            if (error_mm := math.dist(self._last_aim[1] + miss_mm, to_mm)) <= enough_mm:
                break
            misses_mm.append(miss_mm)
            mean_mm = np.mean(misses_mm, axis=0)
            chance_mm = CHANCE_MM * leverage / math.sqrt(len(misses_mm))
            x, y = to_mm - mean_mm * (1 - chance_mm / max(chance_mm, math.hypot(*mean_mm)))
            aim_mm = x, y
        if error_mm > CORRECTABLE_MM * math.sqrt(leverage):
            self._last_aim = None
            return False
        await mover.lower_to(place)
        return True

    async def _sight_flag(self, station: Station, *, is_pressed: bool) -> Floats | None:
        scatter_mm = self.calibration.flag_scatter_mm
        if scatter_mm is None:
            return np.zeros(2)
        return await flag_miss_mm(self._eyes, self.mover.planner, station, scatter_mm, is_pressed)

    def _use(self, model: ArmModel) -> None:
        layout = self.calibration.corrected(self.drawn_layout)
        self.mover.planner = Planner(model, layout, self.calibration.passed)
