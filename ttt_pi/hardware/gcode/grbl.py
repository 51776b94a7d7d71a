"""GRBL 1.1 and grblHAL."""

import re

from ttt_pi.errors import HardwareError
from ttt_pi.hardware.gcode.dialect import LONGEST_WAIT_S, REPLY_S, RESTARTED, Dialect, line_to
from ttt_pi.hardware.gcode.port import Link
from ttt_pi.hardware.gcode.route import Limits, Route
from ttt_pi.hardware.gcode.settings import Point3, StageSettings

# These two act as they arrive, and never wait in the queue. A feed hold (`!`) would take as
# long as braking does, and leave the tool on.
RESET, REPORT = "\x18", "?"
REPORT_EVERY_S = 0.2
MOST_IDLE_REPORTS = 5
BANNER = re.compile(r"Grbl(?:HAL)? (\d+\.\d+)\w*")

IDLE_DELAY, IN_INCHES, SOFT_LIMITS, HOMING, HOMES_TO_MIN, PULL_OFF, LASER = (
    1,
    13,
    20,
    22,
    23,
    27,
    32,
)
SPEEDS, ACCELERATIONS, TRAVELS = (110, 111, 112), (120, 121, 122), (130, 131, 132)

NOISE_FIX = "If that G-code is right, the line is noisy: use a short, shielded USB cable"
TROUBLES = {
    "ALARM:1": "a limit switch was hit. Clear what is in the way, and move the carriage off it",
    "ALARM:2": "a move would leave its soft limits. Check $130 to $132 against travel_mm",
    "ALARM:3": "it was reset while moving. Check its reset button's wires",
    "ALARM:6": "it was reset while homing. Check its reset button's wires",
    "ALARM:7": "the safety door opened while homing. Close it",
    "ALARM:8": "a homing switch stayed closed. Raise $27, or check $5 and the switch's wires",
    "ALARM:9": "homing found no switch. Check the motors' supply, $23 and the switch's wires",
    "ALARM:10": "its emergency stop is pressed. Release it",
    "error:9": "it is locked by an alarm. It will be homed again",
    "error:13": "its safety door is open. Close it",
    "error:20": "it does not know that code. Check tool_on and tool_off",
}


class Grbl(Dialect):
    def __init__(self, link: Link, settings: StageSettings, name: str) -> None:
        super().__init__(link, settings, name)
        self._values: dict[int, float] = {}
        self._reported_mm: Point3 | None = None
        self._work_offset_mm: Point3 = (0, 0, 0)
        self._route: Route | None = None
        self._idle_reports = 0
        self._is_homed = False

    async def set_up(self) -> None:
        """The reset that drew its banner has already switched the tool off."""
        for line in await self.ask("$$"):
            if setting := re.match(r"\$(\d+)=(\d+(?:\.\d+)?)", line):
                self._values[int(setting[1])] = float(setting[2])
        self._require_settings()
        speeds, accelerations = ([self._values[n] for n in ns] for ns in (SPEEDS, ACCELERATIONS))
        self.limits = Limits(
            (speeds[0] / 60, speeds[1] / 60, speeds[2] / 60),
            (accelerations[0], accelerations[1], accelerations[2]),
        )
        if not self._values.get(SOFT_LIMITS):
            self.advice.append("send $20=1, so that the firmware too refuses to leave the travel")
        if self._values.get(IDLE_DELAY) != 255:
            self.advice.append("send $1=255, so that the motors hold their place at rest")

    def _require_settings(self) -> None:
        values = self._values
        needed = (HOMES_TO_MIN, PULL_OFF, *SPEEDS, *ACCELERATIONS, *TRAVELS)
        if not int(values.get(HOMING, 0)) & 1:
            raise HardwareError(f"{self.name} cannot home. Fit a switch to each axis; send $22=1")
        unset = [
            n for n in needed if n not in values or (n in SPEEDS + ACCELERATIONS and not values[n])
        ]
        if unset:
            raise HardwareError(f"{self.name} gave no value for ${unset[0]}. Send $$ to check it")
        if values.get(IN_INCHES):
            raise HardwareError(f"{self.name} reports in inches. Send $13=0")
        if values.get(LASER) and re.match(r"M0?[34](?!\d)", self._settings.tool_on or ""):
            raise HardwareError(f"{self.name}'s laser mode would drop the piece. Send $32=0")
        # grblHAL keeps the pull-off clear at both ends.
        spans_mm = [values[number] - 2 * values[PULL_OFF] for number in TRAVELS]
        self._require_travel(spans_mm, "set $130 to $132 to the travel plus twice $27")

    async def home(self) -> Point3:
        self._is_homed = False
        await self.ask("$H", LONGEST_WAIT_S)  # GRBL says nothing at all while it homes
        await self.ask("G21 G90 G94")  # a stored start-up line may have changed these
        self._is_homed = True
        # Where homing ends is an edge of the travel, whatever coordinates this build gives it.
        home_mm, to_min = await self.position(), int(self._values[HOMES_TO_MIN])
        x, y, z = (
            home_mm[axis] - (0 if to_min >> axis & 1 else travel_mm)
            for axis, travel_mm in enumerate(self._settings.travel_mm)
        )
        return x, y, z

    async def follow(self, route: Route, feeds_mm_s: list[float]) -> None:
        self._route, self._idle_reports = route, 0
        for point_mm, feed_mm_s in zip(route.points_mm[1:], feeds_mm_s, strict=True):
            await self.ask("G53 " + line_to(point_mm, feed_mm_s))  # G53: no work offset
        await self.ask("G4 P0")  # a dwell begins only when the queue has run out
        self._route = None

    async def position(self) -> Point3:
        await self._catch_up()
        self._reported_mm, self._command = None, REPORT
        self._link.write(REPORT)
        deadline_s = self._link.now_s() + REPLY_S
        while self._reported_mm is None:
            if (line := await self._link.line_by(deadline_s)) is None:
                raise self._silence()
            self._hear(line)
        return self._reported_mm

    def halt(self) -> None:
        self._link.write(RESET)  # also ends the spindle and coolant outputs

    async def _next_line(self, deadline_s: float) -> str | None:
        """During a move, reports show that it is alive and on its route."""
        while self._route and self._link.now_s() + REPORT_EVERY_S < deadline_s:
            if line := await self._link.line_by(self._link.now_s() + REPORT_EVERY_S):
                return line
            self._link.write(REPORT)
        return await self._link.line_by(deadline_s)

    def _hear(self, line: str) -> None:
        if line == "ok":
            self._count_ok()
        elif line.startswith("<") and line.endswith(">"):
            self._hear_report(*line[1:-1].split("|"))
        elif line.startswith("ALARM:"):
            why = TROUBLES.get(line, "look that number up in its manual")
            raise HardwareError(f"{self.name} stopped with {line}: {why}")
        elif line.startswith("error:"):
            why = f": {TROUBLES[line]}" if line in TROUBLES else f". {NOISE_FIX}"
            raise HardwareError(f"{self.name} refused `{self._command}` with {line}{why}")
        elif BANNER.search(line):
            raise HardwareError(RESTARTED)

    def _hear_report(self, state: str, *fields: str) -> None:
        if self._is_homed and state not in ("Idle", "Run"):
            raise HardwareError(
                f"{self.name} is in its {state} state. Release its hold, door or stop switch"
            )
        self._idle_reports = self._idle_reports + 1 if self._route and state == "Idle" else 0
        if self._idle_reports > MOST_IDLE_REPORTS:  # noise took the end of a line, or an `ok`
            raise self._silence()
        named = {name: text.split(",") for name, _, text in (f.partition(":") for f in fields)}
        if "WCO" in named:  # sent only now and then, but always after a change
            self._work_offset_mm = self._point(named["WCO"])
        if "WPos" in named:
            (x, y, z), (dx, dy, dz) = self._point(named["WPos"]), self._work_offset_mm
            self._reported_mm = x + dx, y + dy, z + dz
        else:
            self._reported_mm = self._point(named.get("MPos", []))
        # GRBL has no checksums, so a changed digit shows only in where it goes.
        if self._route and not self._route.sighted(self._reported_mm, self._link.now_s()):
            raise HardwareError(
                "the gantry left its route, so noise has changed a command. Use a short, "
                "shielded USB cable"
            )
