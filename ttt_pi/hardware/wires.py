"""The wires between the robot and the world, and the Pi's own."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ttt_pi.errors import HardwareError
from ttt_pi.hardware.gcode.port import Port, open_serial

I2C_BUS = 1


@dataclass(frozen=True)
class Wires:
    """Each opens one wire. A simulated rig supplies its own, and nothing above knows."""

    i2c: Callable[[], Any]
    pin_factory: Callable[[], Any]
    picamera2: Callable[[int], Any]
    serial: Callable[[str, int], Port] = open_serial  # only a gantry has one


def _open_i2c() -> Any:
    # On a terminal Blinka would otherwise stop to ask about installing packages.
    os.environ.setdefault("BLINKA_SKIP_DEPENDENCY_CHECK", "1")
    try:
        import board

        return board.I2C()
    except (ImportError, AttributeError, OSError, RuntimeError, ValueError) as error:
        raise HardwareError(
            f"cannot open the I2C bus ({str(error).strip()}). On a Pi, enable it with "
            "`sudo raspi-config nonint do_i2c 0` and join the i2c group"
        ) from error


def _open_pins() -> Any:
    try:
        # Named outright: gpiozero would fall back to other back ends with only a warning.
        from gpiozero.pins.lgpio import LGPIOFactory

        return LGPIOFactory()
    except Exception as error:  # lgpio raises its own error class
        raise HardwareError(
            f"cannot open the GPIO pins ({error}). On a Pi, run `sudo apt install python3-lgpio` "
            "and join the gpio group. With no Pi, try `ttt-pi play`"
        ) from error


def _open_picamera2(index: int) -> Any:
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:  # ValueError: pip's numpy has displaced apt's
        raise HardwareError(
            f"cannot import picamera2 ({error}). Run `sudo apt install python3-picamera2`, and "
            "use a venv made with --system-site-packages that keeps apt's numpy"
        ) from error
    return Picamera2(index)


def open_display_bus() -> Any:
    """The display's own handle on the servos' bus. The kernel keeps their transfers apart."""
    try:
        from smbus2 import SMBus

        return SMBus(I2C_BUS)
    except ImportError as error:
        raise HardwareError("the display needs luma.oled: run install.sh again") from error
    except OSError as error:
        raise HardwareError(f"cannot open I2C bus {I2C_BUS} for the display: {error}") from error


RASPBERRY_PI = Wires(_open_i2c, _open_pins, _open_picamera2)
