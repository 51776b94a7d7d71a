"""A calibration, and its file."""

import json
import logging
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ConfigDict, PositiveFloat, TypeAdapter

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.errors import InputError
from ttt_pi.files import set_aside, write_atomically
from ttt_pi.motion.design import ArmDesign
from ttt_pi.motion.kinematics import Cartesian
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import ArmFit, Point
from ttt_pi.textfile import read_text
from ttt_pi.words import Message

log = logging.getLogger(__name__)

FORMAT_VERSION = 4
# Version 1 lacks what is measured of the flag and the tool, whose defaults are what it assumed.
# Version 2 lacks the height of the pieces, which is then the config's.
# Version 3 lacks the servos' travel, the flag's slope, and the arm's outline and ringing.
READABLE_VERSIONS = (1, 2, 3, 4)
LEAST_GAIN = 0.25
MAX_BYTES = 256 * 1024


@dataclass(frozen=True)
class Check:
    """One placement that the models were not fitted to."""

    target_mm: Point
    error_mm: Point


@dataclass(frozen=True)
class PieceHeight:
    """It holds only while the config describes the same pieces."""

    measured_mm: PositiveFloat
    drawn_mm: Point  # their diameter and height in the config

    @staticmethod
    def drawn_in(layout: Layout) -> Point:
        return layout.piece_diameter_mm, layout.piece_height_mm


@dataclass(frozen=True)
class Calibration:
    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    made_for: str  # the settings that it depends on
    camera: CameraModel
    arm: ArmFit
    flag_scatter_mm: float | None = None  # None until the flag has been measured
    checks: tuple[Check, ...] = ()
    passed: bool = False
    piece_height: PieceHeight | None = None  # of a xiangqi set

    def corrected(self, drawn: Layout) -> Layout:
        """With the height of its pieces as measured, if they were."""
        height = self.piece_height
        if height and drawn.has_river and height.drawn_mm == height.drawn_in(drawn):
            return replace(drawn, piece_height_mm=height.measured_mm)
        return drawn

    @classmethod
    def as_drawn(cls, design: ArmDesign, camera: CameraModel) -> "Calibration":
        kinematics, place = design.kinematics, f"at {design.base_distance_mm:g} mm"
        if isinstance(kinematics, Cartesian):
            travel = " × ".join(f"{length:g}" for length in kinematics.travel_mm)
            return cls(f"{design.name}, {travel} mm, {place}", camera, ArmFit.ideal(design))
        links = " + ".join(f"{length:g}" for length in kinematics.links_mm)
        made_for = f"{design.name}, {links} mm, {place}, {design.pwm_hz:g} Hz"
        return cls(made_for + ", claw" * bool(design.claw), camera, ArmFit.ideal(design))


class DamagedError(InputError):
    """The file is not a calibration at all."""


class CalibrationStore:
    def __init__(self, directory: Path) -> None:
        self.path = directory / "calibration.json"
        self.backup_path = directory / "calibration.backup.json"
        self.map_path = directory / "error-map.png"
        self.failure_path = directory / "calibration-failure.jpg"

    def load(self, drawn: Calibration) -> Calibration:
        """The saved calibration, or `drawn` if there is none. Changes nothing."""
        path = self.path if self.path.exists() else self.backup_path
        return _read(path, drawn) if path.exists() else drawn

    def recover(self, drawn: Calibration) -> Calibration:
        """The best that can be had: the robot must start, or its buttons could not mend this."""
        for path in filter(Path.exists, (self.path, self.backup_path)):
            try:
                return _read(path, drawn)
            except InputError as error:
                log.warning("%s", error)
                with suppress(OSError):
                    if isinstance(error, DamagedError):
                        set_aside(path)
        return drawn

    def save(self, calibration: Calibration) -> None:
        """The file that it replaces becomes the backup; the first is its own."""
        content = {"version": FORMAT_VERSION, **TypeAdapter(Calibration).dump_python(calibration)}
        new = json.dumps(content, indent=1).encode()
        write_atomically(self.backup_path, self.path.read_bytes() if self.path.exists() else new)
        write_atomically(self.path, new)


def _read(path: Path, drawn: Calibration) -> Calibration:
    damaged = DamagedError(Message("calibrating.file_damaged", path=str(path)))
    try:
        content = json.loads(read_text(path, MAX_BYTES))
        version = content["version"]
        calibration = (
            TypeAdapter(Calibration).validate_python(content)
            if version in READABLE_VERSIONS
            else None
        )
    except (InputError, ValueError, KeyError, TypeError) as error:
        if not os.access(path, os.R_OK):
            raise
        raise damaged from error
    if calibration is None:
        raise InputError(Message("calibrating.file_too_new", path=str(path), version=version))
    if calibration.made_for != drawn.made_for:
        raise InputError(
            Message(
                "calibrating.file_of_another_arm",
                path=str(path),
                made_for=calibration.made_for,
                config=drawn.made_for,
            )
        )
    fit, ideal = calibration.arm, drawn.arm
    if (len(fit.servos), len(fit.links_mm)) != (len(ideal.servos), len(ideal.links_mm)):
        raise damaged
    if any(servo.direction not in (-1, 1) or servo.gain < LEAST_GAIN for servo in fit.servos):
        raise damaged
    return calibration
