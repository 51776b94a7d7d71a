"""What any controller has: a UART, one main loop, three motors and a switched output."""

import asyncio
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from typing import Any

from ttt_pi.sim.firmware.machine import Machine, Point3
from ttt_pi.sim.firmware.steppers import Steppers, along

BOOT_LOADER_S = 1.0
RECEIVE_BUFFER_BYTES = 128
WORD = re.compile(r"([A-Z])([-+]?(?:\d+\.?\d*|\.\d+))")


class Board(ABC):
    def __init__(self, machine: Machine, baud: int = 115200) -> None:
        self.machine, self.baud = machine, baud
        self.tool_is_on = False
        self.on_tool: list[Callable[[], None]] = []
        self.transmit: Callable[[bytes], None] = lambda data: None
        self._loop = asyncio.get_running_loop()
        self._steppers = Steppers(machine, self._loop.time)
        self._zero_mm = machine.start_mm  # where the firmware's coordinates truly begin
        self._received = bytearray()
        self._is_listening = self._refuses_next_move = False
        self._program: asyncio.Task[None] | None = None
        self._stirred = asyncio.Event()
        self._power_up()  # long before anybody opens the port

    def motor_mm(self, time_s: float) -> Point3:
        """The truth, from 0 to the travel on each axis."""
        exact = zip(self._steppers.at_mm(time_s), self.machine.steps_per_mm, strict=True)
        x, y, z = (round(at_mm * steps) / steps for at_mm, steps in exact)
        return x, y, z

    @property
    def is_moving(self) -> bool:
        return self.moved_since(self._loop.time())

    def moved_since(self, time_s: float) -> bool:
        return self._steppers.stops_at_s > time_s

    def reset(self) -> None:
        """The reset pin: its button, a dip in the supply, or DTR as the port opens."""

        async def boot() -> None:
            await asyncio.sleep(BOOT_LOADER_S)
            self._power_up()

        self._stop_dead()
        self._switch_tool(False)
        self._is_listening = False
        self._received.clear()
        self._zero_mm = self._steppers.goal_mm
        self._run(boot())

    def refuse_next_move(self) -> None:
        self._refuses_next_move = True

    def receive(self, data: bytes) -> None:
        """The UART's interrupt. What does not fit its buffer is lost."""
        for byte in data:
            if not self._is_listening or self._intercept(byte):
                continue
            if len(self._received) < RECEIVE_BUFFER_BYTES:
                self._received.append(byte)
        self._stirred.set()

    @abstractmethod
    def trip_limit(self) -> None:
        """A limit switch closes for a moment."""

    @abstractmethod
    def _power_up(self) -> None: ...

    @abstractmethod
    def _intercept(self, byte: int) -> bool:
        """Acts on a byte that cannot wait. True keeps it out of the buffer."""

    def _run(self, program: Coroutine[Any, Any, None] | None) -> None:
        """Abandons whatever the main loop was doing."""
        if self._program:
            self._program.cancel()
        self._program = self._loop.create_task(program) if program else None

    async def _until(self, due_s: Callable[[], float]) -> None:
        """Waits for a time that bytes and faults may change."""
        while (time_s := due_s()) > self._loop.time() + 1e-9:
            self._stirred.clear()
            timer = self._loop.call_at(time_s, self._stirred.set) if time_s < math.inf else None
            await self._stirred.wait()
            if timer:
                timer.cancel()

    def _take_line(self) -> str | None:
        line, newline, rest = self._received.replace(b"\r", b"\n").partition(b"\n")
        if not newline:
            return None
        self._received = rest
        return line.decode("latin-1")

    def _believed_mm(self) -> Point3:
        return along(self._steppers.at_mm(self._loop.time()), self._zero_mm, -1)

    def _stop_dead(self) -> None:
        self._zero_mm = along(self._zero_mm, self._steppers.stop_dead())
        self._stirred.set()

    def _stroke(self, axes: list[int], inwards_mm: float, speed_mm_s: float) -> None:
        """Queues one stroke of homing, in which each axis runs until it gets there."""
        goals_mm = {axis: self.machine.from_home_mm(axis, inwards_mm) for axis in axes}
        for _ in axes:
            at_mm = self._steppers.goal_mm
            gaps_mm = [goals_mm.get(axis, at) - at for axis, at in enumerate(at_mm)]
            signs = [math.copysign(1, gap) if abs(gap) > 1e-4 else 0 for gap in gaps_mm]
            nearest_mm = min((abs(gap) for gap in gaps_mm if abs(gap) > 1e-4), default=0)
            self._steppers.add(along(at_mm, signs, nearest_mm), speed_mm_s * math.hypot(*signs))

    def _switch_tool(self, on: bool) -> None:
        if on != self.tool_is_on:
            self.tool_is_on = on
            for listener in self.on_tool:
                listener()
