"""`ttt-pi off`: stops the arm and switches off the tool, whatever became of the robot."""

import asyncio
from contextlib import closing, suppress
from pathlib import Path

import typer

from ttt_pi.cli import stage_jobs
from ttt_pi.cli.options import ConfigOption
from ttt_pi.config import Config, load_config
from ttt_pi.errors import InputError
from ttt_pi.hardware.pins import Pins
from ttt_pi.hardware.service import AlreadyRunningError, only_instance
from ttt_pi.hardware.servos import Servos
from ttt_pi.hardware.wires import RASPBERRY_PI, Wires


def command(config: ConfigOption = None) -> None:
    """Stop the arm and switch off the magnet. systemd runs this after the robot ends."""
    switch_off(config, RASPBERRY_PI)


def switch_off(config_path: Path | None, wires: Wires, run: stage_jobs.Run = asyncio.run) -> None:
    try:
        config = load_config(config_path)
    except InputError as error:
        typer.echo(f"ttt-pi: using the default wiring, because {error}", err=True)
        config = Config()
    # A robot that is running looks after its own arm.
    with suppress(AlreadyRunningError), only_instance(config.state_directory):
        try:
            with closing(Pins(wires.pin_factory(), config.pins)) as pins:  # claims outputs as off
                if not config.is_gantry:
                    Servos(wires.i2c, pins.output_enable, config.arm).check()  # clears channels
        finally:
            if config.is_gantry:  # its magnet may be on the firmware's output, whatever the pins do
                run(stage_jobs.connect(config, wires))
