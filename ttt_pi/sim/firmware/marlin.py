"""Marlin 2.1, with software endstops, endstops always on, a fan, and spindle and coolant codes."""

import asyncio
import math
import re
from collections import deque
from functools import reduce

from ttt_pi.sim.firmware.board import WORD, Board
from ttt_pi.sim.firmware.machine import SWITCH_MM, Machine
from ttt_pi.sim.firmware.steppers import along

PLANNER_BLOCKS, QUEUED_COMMANDS = 15, 4
FIRST_MOVE_DELAY_S, QUICK_STOP_S, KEEP_ALIVE_S, FAN_UPDATE_S = 0.1, 1.0, 2.0, 0.1
KILL_S = 0.6  # the motors run on while its last words are sent
BUMP_MM = 3.0
ACCEPTED = ("G21", "G90", "M84", "M220", "M410")  # change nothing that is simulated


class Marlin(Board):
    def __init__(self, machine: Machine, baud: int = 115200, emergency_parser: bool = True) -> None:
        self._has_emergency_parser = emergency_parser
        self._commands: deque[str] = deque()  # the first is the one being carried out
        self._arriving = bytearray()
        self._last_number = 0
        self._feed_mm_s = 25.0
        self._deaf_until_s, self._stop_is_waiting = -math.inf, False
        super().__init__(machine, baud)

    def trip_limit(self) -> None:
        if self.is_moving and "G28" not in self._commands:
            self._stop_dead()
            self._say(f"echo:endstops hit:  X:{self._believed_mm()[0]:.2f}")

    def receive(self, data: bytes) -> None:
        super().receive(data)
        self._queue_commands()  # done from inside every wait, so even while it is busy

    def _power_up(self) -> None:
        self._commands.clear()
        self._stop_is_waiting = False
        self._last_number, self._is_listening = 0, True
        self._say("start", "Marlin 2.1.2", "echo: Free Memory: 4096  PlannerBufferBytes: 1200")
        self._run(self._main())

    def _intercept(self, byte: int) -> bool:
        if byte not in b"\r\n":
            self._arriving.append(byte)
            return False
        line, self._arriving = self._arriving.decode("latin-1"), bytearray()
        if self._has_emergency_parser:
            self._act_if_urgent(re.sub(r"^ *(N[-\d ]*)?", "", line))
        return False

    def _act_if_urgent(self, command: str) -> None:
        if command.startswith("M410"):
            self._stop_is_waiting = True
            self._stop_if_asked()
        elif command.startswith("M112"):
            self._kill("M112 Shutdown")

    def _stop_if_asked(self) -> None:
        if self._stop_is_waiting and self._loop.time() >= self._deaf_until_s - 1e-9:
            self._stop_dead()
            self._stop_is_waiting, self._deaf_until_s = False, self._loop.time() + QUICK_STOP_S

    def _kill(self, why: str) -> None:
        """Only a reset ends this, and a fan stays as it is."""
        self._say(f"echo:{why}", "Error:Printer halted. kill() called!")
        self._is_listening = False
        self._run(None)
        self._loop.call_later(KILL_S, self._stop_dead)

    def _say(self, *lines: str) -> None:
        self.transmit("".join(f"{line}\n" for line in lines).encode("latin-1"))

    def _queue_commands(self) -> None:
        while self._is_listening and len(self._commands) < QUEUED_COMMANDS:
            if (line := self._take_line()) is None:
                return
            if line.startswith("N"):
                line = self._unwrapped(line)
            elif not self._has_emergency_parser:
                self._act_if_urgent(line)
            if line:
                self._commands.append(line)

    def _unwrapped(self, line: str) -> str:
        digits, command = re.findall(r"N(\d*) *([^*]*)", line)[0]
        number, (body, star, checksum) = int(digits or 0), line.rpartition("*")
        if number != self._last_number + 1 and "M110" not in command:
            if self._last_number - 1 <= number <= self._last_number:
                return ""  # taken for a resend that crossed with its request
            problem = "Line Number is not Last Line Number+1"
        elif not star:
            problem = "No Checksum with line number"
        elif checksum != str(reduce(lambda total, letter: total ^ ord(letter), body, 0)):
            problem = "checksum mismatch"
        else:
            self._last_number = number
            return str(command)
        self._received.clear()
        last = self._last_number
        self._say(f"Error:{problem}, Last Line: {last}", f"Resend: {last + 1}", "ok")
        return ""

    async def _main(self) -> None:
        while True:
            await self._until(lambda: self._deaf_until_s if self._commands else math.inf)
            self._stop_if_asked()
            await self._until(lambda: self._deaf_until_s)
            keeping_alive = self._loop.create_task(self._keep_alive())
            try:
                await self._execute(self._commands[0])
            finally:
                keeping_alive.cancel()
            self._commands.popleft()
            self._say("ok")
            self._queue_commands()

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(KEEP_ALIVE_S)
            self._say("echo:busy: processing")

    async def _execute(self, command: str) -> None:
        code = command.split(" ")[0]
        values = {letter: float(number) for letter, number in WORD.findall(command)}
        if code in ("G0", "G1"):
            await self._move(values)
        elif code == "G28":
            await self._home()
        elif code in ("M400", "M3", "M4", "M5", "M8", "M9"):
            await self._motion_end()
            if code != "M400":
                self._switch_tool(code in ("M3", "M4", "M8"))
        elif code in ("M106", "M107"):
            wait_s = FAN_UPDATE_S - self._loop.time() % FAN_UPDATE_S
            self._loop.call_later(wait_s, self._set_fan, code == "M106" and values.get("S") != 0)
        elif code == "M110":
            self._last_number = int(values.get("N", self._last_number))
        elif code not in ACCEPTED and command != "M211 S1":
            self._say(*self._report(code) or [f'echo:Unknown command: "{command}"'])

    def _set_fan(self, on: bool) -> None:
        if self._is_listening:
            self._switch_tool(on)

    def _report(self, code: str) -> list[str] | None:
        def xyz(values: tuple[float, ...], colon: str = "") -> str:
            return " ".join(f"{a}{colon}{v:.2f}" for a, v in zip("XYZ", values, strict=True))

        machine, planned_mm = self.machine, along(self._steppers.goal_mm, self._zero_mm, -1)
        return {
            "M114": [f"{xyz(planned_mm, ':')} E:0.00 Count X:0 Y:0 Z:0"],
            "M115": [
                "FIRMWARE_NAME:Marlin 2.1.2 (simulated) PROTOCOL_VERSION:1.0 EXTRUDER_COUNT:1",
                f"Cap:EMERGENCY_PARSER:{self._has_emergency_parser:d}",
            ],
            "M211": [
                "  M211 S1 ; ON",
                f"  Min:  {xyz((0, 0, 0))}   Max:  {xyz(machine.span_mm)}",
            ],
            "M503": [
                f"echo:  M203 {xyz(machine.max_speed_mm_s)} E25.00",
                f"echo:  M201 {xyz(machine.acceleration_mm_s2)} E10000.00",
                "echo:  M204 P3000.00 R3000.00 T3000.00",
            ],
        }.get(code)

    async def _move(self, values: dict[str, float]) -> None:
        """A goal beyond the software endstops is quietly brought inside them."""
        if self._refuses_next_move:
            self._refuses_next_move = False
            self._say("Error:Printer stopped due to errors. Fix the error and use M999 to restart.")
            return
        self._feed_mm_s = values.get("F", 0) / 60 or self._feed_mm_s
        planned_mm = along(self._steppers.goal_mm, self._zero_mm, -1)
        goal_mm = [
            min(max(0.0, values.get(axis, at)), span)
            for axis, at, span in zip("XYZ", planned_mm, self.machine.span_mm, strict=True)
        ]
        await self._until(lambda: self._steppers.room_at_s(PLANNER_BLOCKS))
        if self._loop.time() >= self._deaf_until_s:
            self._steppers.add(along(goal_mm, self._zero_mm), self._feed_mm_s, FIRST_MOVE_DELAY_S)

    async def _home(self) -> None:
        """A quick stop ends only the stroke that is under way."""
        await self._motion_end()
        speed_mm_s = self.machine.homing_mm_s
        for axis in (2, 0, 1) if self.machine.homes_to_max[2] else (0, 1, 2):
            for inwards_mm, share in ((0, 1), (BUMP_MM, 1), (0, 0.25)):
                self._stroke([axis], inwards_mm - SWITCH_MM, speed_mm_s * share)
                goal_mm = self._steppers.goal_mm
                self._stop_if_asked()
                await self._motion_end()
                if not inwards_mm and self._steppers.goal_mm != goal_mm:
                    self._kill("Homing Failed")
                    await asyncio.Future()
        self._zero_mm = (-SWITCH_MM, -SWITCH_MM, -SWITCH_MM)

    async def _motion_end(self) -> None:
        await self._until(lambda: max(self._steppers.stops_at_s, self._deaf_until_s))
