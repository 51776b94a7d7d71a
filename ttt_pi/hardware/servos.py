"""Hobby servos on a PCA9685, through ServoKit, with the chip's output-enable pin."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gpiozero import DigitalOutputDevice

from ttt_pi.config import ArmSettings
from ttt_pi.errors import HardwareError
from ttt_pi.motion.design import TICKS_PER_PERIOD
from ttt_pi.words import Message

log = logging.getLogger(__name__)

CHANNEL_COUNT = 16
MODE1, SLEEP, AUTO_INCREMENT = 0x00, 0x10, 0x20


class Servos:
    """Call `check` often: nothing else tells that the chip has been reset."""

    def __init__(
        self,
        open_i2c: Callable[[int], Any],
        output_enable: DigitalOutputDevice,
        settings: ArmSettings,
    ) -> None:
        self._open_i2c, self._output_enable, self._settings = open_i2c, output_enable, settings
        self._design = design = settings.design
        self._channels = settings.servo_channels
        shortest, longest = (pulse_us / design.tick_us for pulse_us in design.pulse_range_us)
        self._least_tick, self._most_tick = math.ceil(shortest), math.floor(longest)
        # Servos that are no joint. They have their pulses whenever the joints do.
        self._held = {channel: round(us / design.tick_us) for channel, us in design.held_us}
        if design.claw:  # shut, which is how its horn is fitted
            self.hold(design.claw.channel, design.claw.closed_us)
        self._i2c: Any = None
        self._servos: dict[int, Any] = {}  # by channel
        self._written: dict[int, int] = {}

    def hold(self, channel: int, pulse_us: float) -> None:
        """From the next `write` on."""
        self._held[channel] = round(pulse_us / self._design.tick_us)

    def check(self) -> None:
        """After a brown-out the chip still takes writes, but sleeps and sends no pulses."""
        self._i2c = self._i2c or self._open_i2c(self._settings.i2c_bus)
        with self._on_the_bus():
            if self._servos and self._read(MODE1) & (SLEEP | AUTO_INCREMENT) == AUTO_INCREMENT:
                return
            if self._servos:
                log.warning("The PCA9685 was reset: its supply is too weak or a wire is loose")
            self._set_up()

    def write(self, ticks: Sequence[int | None]) -> None:
        """Sets each joint's pulse width, clamped to the servos' range. None leaves it as it is."""
        if not self._servos:
            self.check()
        with self._on_the_bus():
            for channel, asked in (*self._held.items(), *zip(self._channels, ticks, strict=True)):
                if asked is None:
                    continue
                tick = min(self._most_tick, max(self._least_tick, asked))
                if tick != self._written.get(channel):
                    _pulse(self._servos[channel], tick)
                    self._written[channel] = tick
        if not self._output_enable.is_active:
            self._output_enable.on()

    def off(self) -> None:
        """Ends all pulses. The pin does it even when the bus is dead, so this never fails."""
        self._output_enable.off()
        self._written.clear()
        try:
            for servo in self._servos.values():
                _pulse(servo, None)
        except OSError:
            self._servos = {}  # its channels must be cleared before the pin is enabled again

    def _set_up(self) -> None:
        # Imported late: it probes the machine for a board, which is slow and may fail.
        from adafruit_servokit import ServoKit

        self._servos = {}
        kit = ServoKit(
            channels=CHANNEL_COUNT,
            i2c=self._i2c,
            address=self._settings.address,
            frequency=self._design.pwm_hz,
        )
        servos = {channel: kit.servo[channel] for channel in (*self._channels, *self._held)}
        for channel, servo in servos.items():
            # Spanning the whole period makes a fraction name one exact tick.
            servo.set_pulse_width_range(0, self._design.tick_us * TICKS_PER_PERIOD)
            # The chip keeps its channels when a program dies, and ServoKit leaves them be.
            _pulse(servo, self._written.get(channel))
        self._servos = servos

    def _read(self, register: int) -> int:
        """ServoKit offers no way to read the chip."""
        value = bytearray(1)
        while not self._i2c.try_lock():
            pass
        try:
            self._i2c.writeto_then_readfrom(self._settings.address, bytes([register]), value)
        finally:
            self._i2c.unlock()
        return value[0]

    @contextmanager
    def _on_the_bus(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise HardwareError(
                Message("devices.no_chip", address=self._settings.address)
            ) from error


def _pulse(servo: Any, tick: int | None) -> None:
    servo.fraction = None if tick is None else (tick + 0.5) / TICKS_PER_PERIOD
