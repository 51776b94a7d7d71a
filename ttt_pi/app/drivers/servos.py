"""Hobby servos on a PCA9685."""

from collections.abc import Iterator
from contextlib import contextmanager

from ttt_pi.app.drivers.base import HOLD_S, Ask, Driver, Sleep
from ttt_pi.app.findings import Finding, Result
from ttt_pi.control.body.claw_mover import ClawMover
from ttt_pi.control.body.mover import Mover
from ttt_pi.control.body.servo_mover import ServoMover
from ttt_pi.hardware.pins import Pins
from ttt_pi.hardware.servos import Servos
from ttt_pi.hardware.tool import Tool
from ttt_pi.motion.claw import SQUEEZE_MM, Claw
from ttt_pi.motion.model import ArmModel
from ttt_pi.motion.planner import Planner
from ttt_pi.words import Message

WIGGLE_DEG, WIGGLE_STEP_S = 8, 0.04
CENTRING_S = 0.5


class ServoDriver(Driver):
    check_name = "chip"
    has_horns = True
    _connected: Servos | None = None

    @property
    def tool_is_on_a_pin(self) -> bool:
        return self._config.design.claw is None

    @contextmanager
    def mover(self, pins: Pins, planner: Planner) -> Iterator[Mover]:
        kind = ServoMover if self.tool_is_on_a_pin else ClawMover
        yield kind(self._servos(pins), Tool(pins.tool, self._config.design.tool), planner)

    def connect(self, pins: Pins | None) -> str | None:
        if pins is None:
            return None
        servos = self._servos(pins)
        servos.check()
        self._connected = servos
        return Message("doctor.chip_answers", address=self._config.arm.address)

    def exercise(self, ask: Ask, sleep: Sleep) -> Iterator[Finding]:
        if not (self._connected and ask(Message("doctor.arm_will_move"))):
            return
        self.centre(sleep)
        there_and_back = [*range(WIGGLE_DEG), *range(WIGGLE_DEG, -1, -1)]
        for index, joint in enumerate(self._config.design.joints):
            for degrees in there_and_back * 2:
                self._turn(self._connected, index, degrees)
                sleep(WIGGLE_STEP_S)
            works = ask(Message("doctor.did_joint_move", joint=joint.title))
            fix = Message("doctor.fix_servo", channel=self._config.arm.servo_channels[index])
            yield Finding.of_part(joint.title, works, fix)
        if claw := self._config.design.claw:
            yield self._try_claw(self._connected, claw, ask, sleep)
        self._connected.off()
        found = "doctor.goes_limp" if ask(Message("doctor.is_it_limp")) else "doctor.stays_locked"
        yield Finding(Message("doctor.stop"), Result.OK, Message(found))

    def centre(self, sleep: Sleep) -> bool:
        if self._connected is None:
            return False
        for joint in reversed(range(len(self._config.design.joints))):
            self._turn(self._connected, joint, 0)
            sleep(CENTRING_S)
        return True

    def close(self) -> None:
        if self._connected:
            self._connected.off()

    def _servos(self, pins: Pins) -> Servos:
        return Servos(self._wires.i2c, pins.output_enable, self._config.arm)

    def _try_claw(self, servos: Servos, claw: Claw, ask: Ask, sleep: Sleep) -> Finding:
        def move(pulse_us: float, pause_s: float) -> None:
            servos.hold(claw.channel, pulse_us)
            servos.write([None] * len(self._config.design.joints))
            sleep(pause_s)

        move(claw.open_us, CENTRING_S)
        ask(Message("doctor.hold_a_piece"))
        move(claw.pulse_us(self._config.setup.layout.piece_diameter_mm - SQUEEZE_MM), HOLD_S)
        move(claw.open_us, CENTRING_S)
        works, fix = (
            ask(Message("doctor.did_it_hold")),
            Message("doctor.fix_claw", channel=claw.channel),
        )
        return Finding.of_part(Message("doctor.tool"), works, fix)

    def _turn(self, servos: Servos, joint: int, degrees: float) -> None:
        model = ArmModel.ideal(self._config.design)
        ticks = model.neutral_ticks + degrees / model.degrees_per_tick
        servos.write([round(tick) if index == joint else None for index, tick in enumerate(ticks)])
