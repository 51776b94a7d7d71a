"""Hobby servos on a PCA9685, through ServoKit, with the chip's output-enable pin."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gpiozero import DigitalOutputDevice

from ttt_pi.config import ArmSettings
from ttt_pi.errors import HardwareError
from ttt_pi.motion.design import TICKS_PER_PERIOD

log = logging.getLogger(__name__)

CHANNEL_COUNT = 16
MODE1, SLEEP, AUTO_INCREMENT = 0x00, 0x10, 0x20


class Servos:
    """Call `check` often: nothing else tells that the chip has been reset."""

    def __init__(
        self, open_i2c: Callable[[], Any], output_enable: DigitalOutputDevice, settings: ArmSettings
    ) -> None:
        self._open_i2c, self._output_enable, self._settings = open_i2c, output_enable, settings
        self._i2c: Any = None
        self._servos: list[Any] = []
        self._written: list[int | None] = [None] * len(settings.servo_channels)

    def check(self) -> None:
        """After a brown-out the chip still takes writes, but sleeps and sends no pulses."""
        self._i2c = self._i2c or self._open_i2c()
        with self._on_the_bus():
            if self._servos and self._read(MODE1) & (SLEEP | AUTO_INCREMENT) == AUTO_INCREMENT:
                return
            if self._servos:
                log.warning("The PCA9685 was reset: its supply is too weak or a wire is loose")
            self._set_up()

    def write(self, ticks: Sequence[int | None]) -> None:
        """Sets each servo's pulse width. None leaves a servo as it is."""
        if not self._servos:
            self.check()
        with self._on_the_bus():
            for joint, tick in enumerate(ticks):
                if tick is not None and tick != self._written[joint]:
                    _pulse(self._servos[joint], tick)
                    self._written[joint] = tick
        if not self._output_enable.is_active:
            self._output_enable.on()

    def off(self) -> None:
        """Ends all pulses. The pin does it even when the bus is dead, so this never fails."""
        self._output_enable.off()
        self._written = [None] * len(self._written)
        try:
            for servo in self._servos:
                _pulse(servo, None)
        except OSError:
            self._servos = []  # its channels must be cleared before the pin is enabled again

    def _set_up(self) -> None:
        # Imported late: it probes the machine for a board, which is slow and may fail.
        from adafruit_servokit import ServoKit

        settings, self._servos = self._settings, []
        kit = ServoKit(
            channels=CHANNEL_COUNT,
            i2c=self._i2c,
            address=settings.address,
            frequency=settings.design.pwm_hz,
        )
        servos = [kit.servo[channel] for channel in settings.servo_channels]
        for servo, tick in zip(servos, self._written, strict=True):
            # Spanning the whole period makes a fraction name one exact tick.
            servo.set_pulse_width_range(0, settings.design.tick_us * TICKS_PER_PERIOD)
            # The chip keeps its channels when a program dies, and ServoKit leaves them be.
            _pulse(servo, tick)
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
                f"the PCA9685 at address {self._settings.address:#x} does not answer ({error}). "
                "Check SDA, SCL, its 3.3 V and the servo supply, then `i2cdetect -y 1`"
            ) from error


def _pulse(servo: Any, tick: int | None) -> None:
    servo.fraction = None if tick is None else (tick + 0.5) / TICKS_PER_PERIOD
