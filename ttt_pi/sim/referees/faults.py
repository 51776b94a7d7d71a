"""What goes wrong with a robot on a table. Each fault is a coroutine that runs its course."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from unittest import mock

from ttt_pi.sim.clock import now_s
from ttt_pi.sim.person import Person
from ttt_pi.sim.picture.room import random_room
from ttt_pi.sim.referees.host import Host
from ttt_pi.sim.referees.safety import Inspector
from ttt_pi.sim.rig.outage import drop_outputs

TURN_S = 2.7  # about how long the robot takes over a move
WAIT_S = 6.0  # for a moment in the move that may never come
SAVING_S = 2.5  # for a save that a bad disk held up
SWITCHING_OFF_S, BOOT_S = (0.5, 3.0), 2.0
SQLITE_WRITE_VERSION_AT = 18  # a byte in the header; above 2, SQLite will only read the file


class Faults:
    """A method for each kind in the deck. `_until_asked` returns when the robot asks or is done."""

    def __init__(
        self,
        person: Person,
        host: Host,
        inspector: Inspector,
        until_asked: Callable[[], Awaitable[object]],
        reply_early: Callable[[], Awaitable[None]],
    ) -> None:
        self._person, self._rig, self._rng = person, person.rig, person.rng
        self._host, self._inspector = host, inspector
        self._until_asked, self._reply_early = until_asked, reply_early

    async def camera_timeout(self) -> None:
        await self._any_moment()
        self._rig.camera.is_stalled = True

    async def camera_frozen(self) -> None:
        await self._any_moment()
        self._rig.camera.is_frozen = True

    async def camera_hangs_on_stop(self) -> None:
        await self.camera_timeout()
        self._rig.camera.hangs_on_close = True

    async def camera_unplugged(self) -> None:
        await self._for_a_while(self._rig.camera, "is_connected", False, 1, 16)

    async def lights_off(self) -> None:
        await self._any_moment()
        room = self._rig.camera.renderer.room
        self._rig.camera.renderer.room = replace(room, brightness=room.brightness / 200)
        await asyncio.sleep(self._rng.uniform(1, 10))
        self._rig.camera.renderer.room = room

    async def light_changed(self) -> None:
        """For good, as when another lamp is switched on."""
        await self._any_moment()
        renderer, other = self._rig.camera.renderer, random_room(self._rng)
        renderer.room = replace(renderer.room, brightness=other.brightness, cast=other.cast)

    async def camera_bumped(self) -> None:
        await self._any_moment()
        rig, optics = self._rig, self._rig.wear.optics
        x, y = self._rng.uniform(-5, 5, 2) + optics.aim_mm
        optics = replace(optics, aim_mm=(x, y), roll_deg=optics.roll_deg + self._rng.uniform(-2, 2))
        rig.camera.renderer.knock(optics)

    async def i2c_passing(self) -> None:
        await self._for_a_while(self._rig.chip, "answers", False, 0.005, 0.3)

    async def i2c_lasting(self) -> None:
        await self._for_a_while(self._rig.chip, "answers", False, 2, 10)

    async def brown_out(self) -> None:
        await self._any_moment()
        self._rig.chip.power_on_reset()

    async def cable_pulled(self) -> None:
        await self._any_moment()
        with self._inspector.out_of_control():
            self._rig.gantry.cable.pull()
            await self._pause(1, 6)
            await self._when(lambda: not self._rig.is_pulsing)
        self._rig.gantry.cable.plug()

    async def limit_tripped(self) -> None:
        await self._when(lambda: self._rig.is_pulsing)
        await self._any_moment()
        self._rig.gantry.firmware.trip_limit()

    async def move_refused(self) -> None:
        await self._any_moment()
        self._rig.gantry.firmware.refuse_next_move()

    async def missed_pick(self) -> None:
        magnet = self._rig.magnet
        with mock.patch.object(magnet, "is_weak", True):
            await self._when(lambda: magnet.is_on)
            await self._when(lambda: not magnet.is_on)

    async def piece_dropped(self) -> None:
        magnet = self._rig.magnet
        await self._when(lambda: magnet.held is not None and magnet.held.base_z_mm > 3)
        await self._pause(0, 0.4)
        magnet.let_go(now_s())

    async def piece_on_line(self) -> None:
        magnet = self._rig.magnet
        await self._when(lambda: magnet.held is not None)
        piece = magnet.held
        await self._when(lambda: magnet.held is None)
        if piece:
            slip_mm = self._rng.uniform(5.5, 8) * self._rng.choice([-1, 1])
            piece.at_mm = piece.at_mm[0] + slip_mm, piece.at_mm[1]

    async def piece_stuck(self) -> None:
        magnet = self._rig.magnet
        with mock.patch.object(magnet, "is_sticky", True):
            await self._until_asked()
            piece, magnet.held = magnet.held, None
        if piece:
            piece.base_z_mm = 0.0
            await self._person.take_off(piece)

    async def servo_stalled(self) -> None:
        await self._any_moment()
        servo = self._rig.arm.servos[self._rng.integers(len(self._rig.arm.servos))]
        with mock.patch.object(servo, "is_stalled", True):
            await self._until_asked()
            self._rig.catch_up()

    async def horn_slipped(self) -> None:
        await self._any_moment()
        joint = int(self._rng.integers(2))
        servo, drawn = self._rig.arm.servos[joint], self._rig.wear.servos[joint]
        servo.wear = replace(
            drawn, horn_offset_deg=drawn.horn_offset_deg + self._rng.uniform(-3, 3)
        )

    async def no_spare(self) -> None:
        table = self._rig.table
        hidden = table.spares("B") + table.spares("W")
        table.pieces[:] = [piece for piece in table.pieces if piece not in hidden]
        await self._until_asked()
        table.pieces += hidden

    async def button_bounce(self) -> None:
        with mock.patch.object(self._person, "bounces", 5):
            await self._until_asked()

    async def button_stuck(self) -> None:
        await self._pause(0.2, TURN_S)
        button = str(self._rng.choice(["go", "square", "stop"]))
        await self._person.hold(button, self._rng.uniform(3, 8))

    async def buttons_hammered(self) -> None:
        await self._pause(0.2, TURN_S)
        for button in self._rng.choice(["go", "go", "mode", "square", "stop"], 15):
            await self._person.press(button, hold=button == "square" and self._rng.random() < 0.3)

    async def panel_commands(self) -> None:
        for command in self._rng.choice(
            ["go", "go", "stop", "square_held", "mode", "calibrate"], 6
        ):
            await self._pause(0.1, 1)
            self._inspector.note_button(command, command == "go")
            self._host.send(command)

    async def hand_stays(self) -> None:
        await self._reach_in(stay_s=self._rng.uniform(3, 12), glides=False)

    async def hand_mid_move(self) -> None:
        await self._when(lambda: self._rig.is_pulsing)
        await self._pause(0, TURN_S * 0.7)
        await self._reach_in(stay_s=self._rng.uniform(0.5, 2), glides=True)

    async def hand_stays_through_go(self) -> None:
        async def press_go() -> None:
            for _ in range(3):
                await self._pause(0.5, 2.5)
                await self._person.press("go")

        await self._when(lambda: self._rig.is_pulsing)
        await self._pause(0, TURN_S * 0.5)
        await asyncio.gather(self._reach_in(self._rng.uniform(3, 10), glides=True), press_go())

    async def reply_before_lamp(self) -> None:
        magnet = self._rig.magnet
        await self._when(lambda: magnet.held is not None)
        await self._when(lambda: magnet.held is None)
        await self._pause(0.1, 0.5)
        await self._reply_early()

    async def board_turned(self) -> None:
        await self.stop()
        await self._person.turn_board(self._rng.uniform(-40, 40))

    async def stop(self) -> None:
        await self._pause(0.1, TURN_S)
        with self._inspector.expecting_stillness("STOP"):
            await self._person.press("stop")
            await self._pause(0.5, 2)

    async def killed(self, within_s: float = TURN_S) -> None:
        await self._pause(0, within_s)
        with self._inspector.out_of_control():
            await self._host.kill()
            await self._pause(*SWITCHING_OFF_S)
            await self._host.switch_off()
        await self._boot()

    async def power_loss(self) -> None:
        await self._cut_power()
        await self._boot()

    async def disk_full(self) -> None:
        with _no_file_can_grow():
            await self._until_asked()
        await asyncio.sleep(SAVING_S)

    async def disk_read_only(self) -> None:
        database = self._host.state_directory / "games.sqlite"
        _overwrite(database, SQLITE_WRITE_VERSION_AT, b"\x03")
        await self._until_asked()
        _overwrite(database, SQLITE_WRITE_VERSION_AT, b"\x01")
        await asyncio.sleep(SAVING_S)

    async def calibration_damaged(self) -> None:
        _overwrite(self._host.state_directory / "calibration.json", 40, self._rng.bytes(200))
        await self.killed()

    async def database_damaged(self) -> None:
        _overwrite(self._host.state_directory / "games.sqlite", 0, self._rng.bytes(200))

    async def database_damaged_at_boot(self) -> None:
        await self._cut_power()
        await self.database_damaged()
        await self._boot()

    async def clock_jump(self) -> None:
        await self._any_moment()
        jump_s, real = self._rng.choice([-1, 1]) * 3e7, time.time
        with mock.patch.object(time, "time", side_effect=lambda: real() + jump_s):
            await self._pause(1, 4)

    async def _cut_power(self) -> None:
        await self._any_moment()
        await self._host.kill()
        drop_outputs(self._rig)

    async def _boot(self) -> None:
        await asyncio.sleep(BOOT_S)
        self._host.start()
        self._person.forget_menu()

    async def _reach_in(self, stay_s: float, glides: bool) -> None:
        """On the board or on the spares. A hand that does not glide in is there at once."""
        person, edge_mm = self._person, self._inspector.way_edge_mm
        width_mm = self._rig.table.spare_places("W")[-1][0]
        at_mm = self._rng.uniform(-width_mm, width_mm), self._rng.uniform(edge_mm + 20, 30)
        if glides:
            await person.glide_hand(person.away_mm, (at_mm[0], edge_mm))
        await person.glide_hand((at_mm[0], edge_mm), at_mm)
        await asyncio.sleep(stay_s)
        await person.glide_hand(at_mm, person.away_mm)
        self._rig.table.hands = ()

    async def _for_a_while(self, part: object, name: str, value: bool, *length_s: float) -> None:
        await self._any_moment()
        with mock.patch.object(part, name, value):
            await self._pause(*length_s)

    async def _any_moment(self) -> None:
        await self._pause(0, TURN_S)

    async def _pause(self, shortest_s: float, longest_s: float) -> None:
        await asyncio.sleep(self._rng.uniform(shortest_s, longest_s))
        self._rig.catch_up()

    async def _when(self, holds: Callable[[], bool]) -> None:
        deadline_s = now_s() + WAIT_S
        while not holds() and now_s() < deadline_s:
            await self._pause(0.01, 0.01)


@contextmanager
def _no_file_can_grow() -> Iterator[None]:
    assert sys.platform != "win32"
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def _overwrite(path: Path, offset: int, content: bytes) -> None:
    with suppress(FileNotFoundError), path.open("r+b") as file:
        file.seek(offset)
        file.write(content)
