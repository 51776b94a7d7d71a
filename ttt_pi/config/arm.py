"""Settings of the arm, and of the camera over it."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ttt_pi.config.section import Address, AnyCase, Length, Section
from ttt_pi.motion.design import PRESETS, ArmDesign


class CameraSettings(Section):
    kind: Annotated[Literal["picamera2", "usb"], AnyCase] = "picamera2"
    index: int = Field(default=0, ge=0, le=63)
    height_mm: float = Field(default=300, ge=150, le=1000)
    field_of_view_deg: float = Field(default=62.25, ge=20, le=120)


class ArmSettings(Section):
    preset: Annotated[Literal["scara", "eezy-mk2", "four-joint"], AnyCase] = "scara"
    base_distance_mm: Length | None = None
    links_mm: tuple[Length, ...] | None = None
    channels: tuple[Annotated[int, Field(ge=0, le=15)], ...] | None = None
    address: Address = 0x40
    pwm_hz: float = Field(default=50, ge=40, le=333)
    tool: Annotated[Literal["magnet", "pump"], AnyCase] = "magnet"

    @model_validator(mode="after")
    def _match_the_preset(self) -> Self:
        preset = PRESETS[self.preset]
        if self.links_mm is not None and len(self.links_mm) != len(preset.kinematics.links_mm):
            raise ValueError(f"links_mm needs {len(preset.kinematics.links_mm)} lengths")
        names = [joint.name for joint in preset.joints]
        if not len(self.servo_channels) == len(set(self.servo_channels)) == len(names):
            raise ValueError(f"channels needs a different number for each of {', '.join(names)}")
        return self

    @property
    def servo_channels(self) -> tuple[int, ...]:
        in_order = tuple(range(len(PRESETS[self.preset].joints)))
        return in_order if self.channels is None else self.channels

    @property
    def design(self) -> ArmDesign:
        preset = PRESETS[self.preset]
        links_mm = self.links_mm or preset.kinematics.links_mm
        return replace(
            preset,
            kinematics=replace(preset.kinematics, links_mm=links_mm),
            base_distance_mm=self.base_distance_mm or preset.base_distance_mm,
            pwm_hz=self.pwm_hz,
        )
