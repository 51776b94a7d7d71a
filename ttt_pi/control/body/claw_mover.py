"""An arm of servos whose tool is one more servo."""

import asyncio
from collections.abc import Sequence

from ttt_pi.control.body.servo_mover import ServoMover
from ttt_pi.motion.claw import SQUEEZE_MM
from ttt_pi.motion.design import PULSE_US_PER_DEGREE


class ClawMover(ServoMover):
    """The claw is open whenever it has pulses and is not meant to hold a piece."""

    _is_closed = False

    def switch_off(self) -> None:
        self._is_closed = False
        super().switch_off()

    async def grip(self) -> None:
        await self._set_claw(is_closed=True)
        await asyncio.sleep(self.grip_s)

    async def release(self) -> None:
        await self._set_claw(is_closed=False)
        await asyncio.sleep(self.release_s)

    async def _set_claw(self, *, is_closed: bool) -> None:
        self._is_closed = is_closed
        await self._send([None] * len(self.ticks))

    async def _send(self, ticks: Sequence[int | None] | None) -> None:
        planner, claw = self.planner, self.planner.model.design.claw
        assert claw is not None
        closed_mm = planner.layout.piece_diameter_mm - SQUEEZE_MM
        gap_mm = closed_mm if self._is_closed else planner.claw_opening_mm
        # The chip's clock shifts this pulse as calibration found that it shifts the joints'.
        clock_us = planner.model.fit.clock_deg * PULSE_US_PER_DEGREE
        self._servos.hold(claw.channel, claw.pulse_us(gap_mm) - clock_us)
        await super()._send(ticks)
