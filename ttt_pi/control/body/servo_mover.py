"""Sends trajectories to the servos in time."""

import asyncio
from collections.abc import Sequence

import numpy as np

from ttt_pi.control.body.mover import Mover
from ttt_pi.control.workers import in_background
from ttt_pi.errors import HardwareError
from ttt_pi.hardware.servos import Servos
from ttt_pi.hardware.tool import Tool
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.planner import Planner, Trajectory
from ttt_pi.motion.shaping import STEP_S
from ttt_pi.motion.stations import Station

JUMP_S = 0.5  # for a servo to get anywhere at its own speed
MOST_STEPS_SKIPPED = 4  # after a stall, run late rather than jerk
BUS_PATIENCE_S, BUS_RETRY_S = 0.6, 0.01
CHIP_CHECK_S = 0.05


class ServoMover(Mover):
    def __init__(self, servos: Servos, tool: Tool, planner: Planner) -> None:
        super().__init__(tool, planner)
        self._servos = servos
        self._is_limp = True
        self._checked_at_s = -CHIP_CHECK_S

    def switch_off(self) -> None:
        self._tool.off()
        self._servos.off()
        self._is_limp = True

    async def check(self) -> None:
        await self._send(None)

    async def park(self) -> None:
        if self.is_parked:
            return
        if not self.knows_pose:
            await self.jump_to(self.planner.park.ticks)
        else:
            start = self._station or self.planner.halted_at(self.ticks)
            if self._is_limp:  # it may have sunk among the pieces
                start = Station(start.above, start.sides, start.above)
                await self.jump_to(start.ticks)
            await self._follow(await in_background(lambda: self.planner.to_park(start)))
        self._is_parked = True

    async def wake(self) -> None:
        if self._is_limp or not self.knows_pose:
            await self.jump_to(self.ticks if self.knows_pose else self.planner.park.ticks)

    async def jump_to(self, ticks: Floats) -> None:
        """Starts limp servos one at a time, those that raise the tool first."""
        self._is_parked, self._station = False, None
        joints = self.planner.model.design.joints
        for chosen in sorted(range(len(joints)), key=lambda joint: not joints[joint].lowers):
            await self._send([round(t) if j == chosen else None for j, t in enumerate(ticks)])
            await asyncio.sleep(JUMP_S)
        await self._hold(np.round(ticks).astype(np.int64))

    async def go_to(self, goal: Station, *, carrying: bool = False) -> None:
        start = self._station or self.planner.park
        path = await in_background(lambda: self.planner.travel(start, goal, carrying=carrying))
        if self._is_limp:
            await self._hold(path[0])
            await asyncio.sleep(self.planner.model.design.wake_s)
        await self._follow(path)
        self._station = goal

    async def lower_to(self, goal: Station) -> None:
        await self._follow(self.planner.descent(self.ticks, goal))
        self._station = goal

    async def glide_to(self, ticks: Floats, least_s: float = 0.0) -> None:
        await self._follow(self.planner.glide(self.ticks, ticks, least_s))

    async def snap_to(self, ticks: Floats) -> None:
        await self._follow(np.round(ticks[None]).astype(np.int64))

    async def _follow(self, path: Trajectory) -> None:
        self._is_parked, self._station = False, None
        due_s, step = self._clock(), 0
        step_s = 2 * STEP_S if self.is_slowed else STEP_S
        while step < len(path) - 1:
            await self._hold(path[step])
            await asyncio.sleep(due_s + step_s - self._clock())
            passed = max(1, int((self._clock() - due_s) / step_s))
            due_s += passed * step_s
            step += min(passed, MOST_STEPS_SKIPPED)
        await self._hold(path[-1])

    async def _hold(self, ticks: Trajectory) -> None:
        await self._send(ticks.tolist())
        self._trail.append((self._clock(), ticks.astype(float)))
        self._is_limp = False

    async def _send(self, ticks: Sequence[int | None] | None) -> None:
        """Waits out a passing bus error, and sets up a chip again that has lost its power."""
        deadline_s = self._clock() + BUS_PATIENCE_S
        while True:
            try:
                if ticks is None or self._clock() >= self._checked_at_s + CHIP_CHECK_S:
                    self._servos.check()
                    self._checked_at_s = self._clock()
                if ticks is not None:
                    self._servos.write(ticks)
                return
            except HardwareError:
                if self._clock() > deadline_s:
                    raise
                await asyncio.sleep(BUS_RETRY_S)
