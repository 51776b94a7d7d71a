"""Settings of the arm, and of the camera over it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ttt_pi.config.section import Address, AnyCase, Length, Section
from ttt_pi.motion.claw import Claw
from ttt_pi.motion.design import GANTRY_TRAVEL_MM, NEUTRAL_PULSE_US, PRESETS, ArmDesign, with_travel
from ttt_pi.motion.drives import SERVOS
from ttt_pi.motion.kinematics import Cartesian
from ttt_pi.words import Message, joined

if TYPE_CHECKING:
    Preset = str
else:
    Preset = Literal[tuple(PRESETS)]
LEAST_TRAVEL_MM = (100.0, 100.0, 35.0)
FIRST_CHIP_ADDRESS, LAST_CHANNEL = 0x40, 15
SERVO_SETTINGS = ("joint_limits", "servo_travel_deg", "pulse_range_us", "hold", "claw")
LEAST_CLAW_STROKE_US = 100

Channel = Annotated[int, Field(ge=0, le=LAST_CHANNEL)]
JointValue = Annotated[float, Field(ge=-180, le=180)]
Pulse = Annotated[float, Field(ge=400, le=2600)]
ShortPulse = Annotated[float, Field(ge=400, le=1200)]
LongPulse = Annotated[float, Field(ge=1800, le=2600)]


class CameraSettings(Section):
    kind: Annotated[Literal["picamera2", "usb"], AnyCase] = "picamera2"
    index: int = Field(default=0, ge=0, le=63)
    height_mm: float | None = Field(default=None, ge=150, le=1000)
    field_of_view_deg: float = Field(default=62.25, ge=20, le=120)


def _chip_address(address: int) -> int:
    """`i2cdetect` shows addresses in hexadecimal, and people copy its 41 for 0x41."""
    if address < FIRST_CHIP_ADDRESS:
        raise ValueError(Message("arm_settings.low_address", address=address))
    return address


class HeldServo(Section):
    channel: Channel
    pulse_us: Pulse = NEUTRAL_PULSE_US


class ClawSettings(Section):
    channel: Channel | None = None
    closed_us: Pulse = Claw.closed_us
    open_us: Pulse = Claw.open_us
    open_mm: float = Field(default=Claw.open_mm, ge=15, le=150)
    finger_mm: float = Field(default=Claw.finger_mm, ge=0.5, le=15)


class ArmSettings(Section):
    """The preset gives the family, and a default for everything that is left out."""

    preset: Annotated[Preset, AnyCase] = "scara"
    base_distance_mm: Length | None = None
    links_mm: tuple[Length, ...] | None = None
    joint_limits: tuple[tuple[JointValue, JointValue], ...] | None = None
    servo_travel_deg: tuple[Annotated[float, Field(ge=60, le=360)], ...] | None = None
    pulse_range_us: tuple[ShortPulse, LongPulse] | None = None
    channels: tuple[Channel, ...] | None = None
    hold: tuple[HeldServo, ...] | None = None
    i2c_bus: int = Field(default=1, ge=0, le=99)
    address: Annotated[Address, AfterValidator(_chip_address)] = FIRST_CHIP_ADDRESS
    pwm_hz: float | None = Field(default=None, ge=40, le=333)
    marker_scale: int | None = Field(default=None, ge=1, le=2)
    tool: Annotated[Literal["magnet", "pump", "claw"], AnyCase] = "magnet"
    claw: ClawSettings | None = None

    @model_validator(mode="after")
    def _match_the_preset(self) -> Self:
        preset = PRESETS[self.preset]
        if self.links_mm is not None and len(self.links_mm) != len(preset.kinematics.links_mm):
            raise ValueError(Message("arm_settings.links", count=len(preset.kinematics.links_mm)))
        joints = joined((joint.title for joint in preset.joints), "common.list")
        for name in SERVO_SETTINGS:
            if getattr(self, name) is not None and preset.drive is not SERVOS:
                raise ValueError(Message("arm_settings.needs_servos", name=name, arm=self.preset))
        if self.tool == "claw" and preset.drive is not SERVOS:
            raise ValueError(Message("arm_settings.needs_servos", name="claw", arm=self.preset))
        if self.claw and self.claw.model_fields_set and self._tool_of(preset) != "claw":
            raise ValueError(Message("arm_settings.claw_unused"))
        for name in ("joint_limits", "servo_travel_deg"):
            if (values := getattr(self, name)) is not None and len(values) != len(preset.joints):
                raise ValueError(Message("arm_settings.one_each", name=name, joints=joints))
        if not len(self.servo_channels) == len(set(self.servo_channels)) == len(preset.joints):
            raise ValueError(Message("arm_settings.channels", joints=joints))
        _require_workable(self.design, self.servo_channels)
        return self

    @property
    def servo_channels(self) -> tuple[int, ...]:
        in_order = tuple(range(len(PRESETS[self.preset].joints)))
        return in_order if self.channels is None else self.channels

    @property
    def design(self) -> ArmDesign:
        """A gantry's has the preset's travel. `Config.design` has the one that is set."""
        return self._applied_to(PRESETS[self.preset])

    def design_with(self, settings: "GantrySettings") -> ArmDesign:
        preset = PRESETS[self.preset]
        if isinstance(preset.kinematics, Cartesian):
            preset = with_travel(preset, settings.travel_for(preset))
        return self._applied_to(preset)

    def _applied_to(self, preset: ArmDesign) -> ArmDesign:
        links_mm = self.links_mm or preset.kinematics.links_mm
        joints = list(preset.joints)
        for index, (low, high) in enumerate(self.joint_limits or ()):
            park = min(high, max(low, joints[index].park))
            joints[index] = replace(joints[index], limits=(low, high), park=park)
        for index, travel_deg in enumerate(self.servo_travel_deg or ()):
            joints[index] = replace(joints[index], servo_travel_deg=travel_deg)
        held_us = preset.held_us
        if self.hold is not None:
            held_us = tuple((servo.channel, servo.pulse_us) for servo in self.hold)
        tool, taken = self._tool_of(preset), {*self.servo_channels, *dict(held_us)}
        return replace(
            preset,
            kinematics=replace(preset.kinematics, links_mm=links_mm),
            joints=tuple(joints),
            base_distance_mm=self.base_distance_mm or preset.base_distance_mm,
            pwm_hz=self.pwm_hz or preset.pwm_hz,
            pulse_range_us=self.pulse_range_us or preset.pulse_range_us,
            held_us=held_us,
            marker_scale=self.marker_scale or preset.marker_scale,
            tool=tool,
            claw=self._claw(preset.claw or Claw(max(taken) + 1)) if tool == "claw" else None,
        )

    def _tool_of(self, preset: ArmDesign) -> str:
        return self.tool if "tool" in self.model_fields_set else preset.tool

    def _claw(self, usual: Claw) -> Claw:
        return replace(usual, **self.claw.model_dump(exclude_none=True)) if self.claw else usual


def _require_workable(design: ArmDesign, channels: tuple[int, ...]) -> None:
    for joint in design.joints:
        if not joint.limits[0] < joint.neutral < joint.limits[1]:
            raise ValueError(
                Message(
                    "arm_settings.limits", joint=joint.title, centre=joint.neutral, unit=joint.unit
                )
            )
    used = list(channels)
    shortest_us, longest_us = design.pulse_range_us
    for channel, pulse_us in design.held_us:
        if channel in used:
            raise ValueError(Message("arm_settings.held_twice", channel=channel))
        if not shortest_us <= pulse_us <= longest_us:
            raise ValueError(Message("arm_settings.held_outside", channel=channel))
        used.append(channel)
    if claw := design.claw:
        if claw.channel in used or claw.channel > LAST_CHANNEL:
            raise ValueError(Message("arm_settings.claw_channel", channel=claw.channel))
        low_us, high_us = sorted((claw.closed_us, claw.open_us))
        if not shortest_us <= low_us <= high_us - LEAST_CLAW_STROKE_US or high_us > longest_us:
            raise ValueError(Message("arm_settings.claw_pulses", least=LEAST_CLAW_STROKE_US))


class GantrySettings(Section):
    """Used only with a gantry's preset."""

    port: str = Field(default="/dev/ttyUSB0", min_length=1, max_length=255)
    baud: int = Field(default=115200, ge=9600, le=1_000_000)
    firmware: Annotated[Literal["auto", "grbl", "marlin"], AnyCase] = "auto"
    travel_mm: tuple[Length, Length, Length] = GANTRY_TRAVEL_MM
    feed_mm_s: float = Field(default=200, ge=10, le=1000)
    tool_on: Annotated[str, AnyCase] = ""  # empty: the tool is on its GPIO pin
    tool_off: Annotated[str, AnyCase] = ""

    def travel_for(self, design: ArmDesign) -> tuple[float, float, float]:
        """The design's own, unless it is set."""
        if isinstance(design.kinematics, Cartesian) and "travel_mm" not in self.model_fields_set:
            return design.kinematics.travel_mm
        return self.travel_mm

    @model_validator(mode="after")
    def _can_work(self) -> Self:
        for axis, travel_mm, least_mm in zip("xyz", self.travel_mm, LEAST_TRAVEL_MM, strict=True):
            if travel_mm < least_mm:
                raise ValueError(Message("arm_settings.short_travel", mm=least_mm, axis=axis))
        if bool(self.tool_on) != bool(self.tool_off):
            raise ValueError(Message("gcode.one_tool_code"))
        return self
