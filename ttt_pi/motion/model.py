"""An arm as it really is: the drawing plus what calibration found.

Table coordinates are millimetres from the board's centre: x to the right of the picture,
y towards the arm, z up. A servo's *side* is +1 if its pulse last grew and −1 if it last shrank;
it decides which end of the backlash the joint rests against.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ttt_pi.errors import UnreachableError
from ttt_pi.motion.design import ArmDesign
from ttt_pi.motion.kinematics import Cartesian, Floats, Kinematics
from ttt_pi.words import Message, message_of

Point = tuple[float, float]

QUARTER_TURN_DEG = 90.0


@dataclass(frozen=True)
class ServoFit:
    """How one servo departs from the ideal. Angles are the servo's own degrees."""

    direction: int = 1
    offset_deg: float = 0.0
    gain: float = 1.0
    quadratic_deg: float = 0.0  # at a quarter turn from neutral
    cubic_deg: float = 0.0
    backlash_deg: float = 0.0  # with the dead band, which acts the same way
    # The least and the most ticks that it follows, where calibration found that it stops.
    least_ticks: float | None = None
    most_ticks: float | None = None


@dataclass(frozen=True)
class Ringing:
    band_hz: tuple[float, float]
    decay_s: float  # in which a swing shrinks to 1/e


@dataclass(frozen=True)
class ArmFit:
    """Everything about an arm that calibration measures. Zeros mean true to the drawing."""

    servos: tuple[ServoFit, ...]
    links_mm: tuple[float, ...]
    base_mm: Point = (0.0, 0.0)
    base_turn_deg: float = 0.0
    # The contact surface: how far the tool's height is from the linkage's, over the table.
    rise_mm: float = 0.0
    sag_mm: float = 0.0  # at the design's reach, growing with the square of the reach
    slope: Point = (0.0, 0.0)
    flag_rise_mm: float = 0.0
    skew_deg: float = 0.0  # of a gantry's axes
    clock_deg: float = 0.0  # how far the chip's clock shifts every servo's neutral pulse
    flag_aside_mm: Point = (0.0, 0.0)  # ahead and to the left of where it is drawn
    flag_scale: float = 1.0  # of its print, beside the calibration sheet's
    centring: float = 0.0  # the share of the way to its axis that the tool pulls a piece
    slip_mm: Point = (0.0, 0.0)  # how far every piece shifts on the tool: ahead, and to the left
    # How long the tool takes. Its kind's usual times hold where these are shorter.
    grip_s: float = 0.0
    release_s: float = 0.0
    flag_slope: Point = (0.0, 0.0)  # how far it rises for a millimetre ahead, and to the left
    outline_mm: float = 0.0  # how far the arm's parts stand out from its centre line
    ringing: Ringing | None = None  # the design's holds where it could not be measured

    @classmethod
    def ideal(cls, design: ArmDesign) -> "ArmFit":
        servos = tuple(ServoFit(gain=gain) for gain in design.gains)
        return cls(servos, (0.0,) * len(design.kinematics.links_mm))


def turned(vectors: ArrayLike, angle: ArrayLike) -> Floats:
    """Two-dimensional vectors, turned anticlockwise by radians."""
    x, y = np.moveaxis(np.asarray(vectors, dtype=float), -1, 0)
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.stack([x * cosine - y * sine, x * sine + y * cosine], axis=-1)


@dataclass(frozen=True)
class ArmModel:
    """Converts between ticks, joint values and the table. Arrays end in one value a joint."""

    design: ArmDesign
    fit: ArmFit

    @classmethod
    def ideal(cls, design: ArmDesign) -> "ArmModel":
        return cls(design, ArmFit.ideal(design))

    @property
    def degrees_per_tick(self) -> float:
        return self.design.degrees_per_tick

    @property
    def shaft_deg_per_tick(self) -> Floats:
        return self.degrees_per_tick * self.servo_values("gain")

    @property
    def neutral_ticks(self) -> Floats:
        return np.subtract(self.design.neutral_ticks, self.fit.clock_deg / self.degrees_per_tick)

    @property
    def flag_height_mm(self) -> float:
        return self.design.flag_mm[2] + self.fit.flag_rise_mm

    @property
    def ringing_hz(self) -> tuple[float, float]:
        return self.fit.ringing.band_hz if self.fit.ringing else self.design.ringing_hz

    def servo_values(self, field: str) -> Floats:
        return np.array([getattr(servo, field) for servo in self.fit.servos], dtype=float)

    def joint_values(self, ticks: Floats, sides: ArrayLike) -> Floats:
        asked_deg = (ticks - self.neutral_ticks) * self.degrees_per_tick
        shaft_deg = self._shaft_deg(asked_deg) - np.multiply(sides, self._half_backlash_deg)
        return np.asarray(self._neutral + self._per_degree * shaft_deg)

    def ticks_for(self, values: Floats, sides: ArrayLike) -> Floats:
        """The inverse of `joint_values`, not yet rounded to whole ticks."""
        shaft_deg = (values - self._neutral) / self._per_degree
        shaft_deg = shaft_deg + np.multiply(sides, self._half_backlash_deg)
        asked_deg = np.zeros_like(shaft_deg)
        for _ in range(8):  # the curve is nearly straight, so this converges quickly
            asked_deg += (shaft_deg - self._shaft_deg(asked_deg)) / self._curve[1]
        return np.asarray(self.neutral_ticks + asked_deg / self.degrees_per_tick)

    def pose(self, ticks: Floats, sides: ArrayLike) -> Floats:
        """The tool's x, y, z and heading in radians, on the table."""
        local = self._kinematics.forward(self.joint_values(ticks, sides))
        xy = self._base_mm + turned(local[..., :2], self._heading)
        z = local[..., 2] + self._surface_mm(xy)
        return np.concatenate([xy, np.stack([z, local[..., 3] + self._heading], axis=-1)], axis=-1)

    def flag(self, ticks: Floats, sides: ArrayLike) -> Floats:
        """The centre of the flag that rides on the tool."""
        pose = self.pose(ticks, sides)
        xy = pose[..., :2] + turned(
            np.add(self.design.flag_mm[:2], self.fit.flag_aside_mm), pose[..., 3]
        )
        return np.concatenate([xy, pose[..., 2:3] + self.flag_height_mm], axis=-1)

    def flag_slopes(self, ticks: Floats) -> Floats:
        """How far the flag rises for a millimetre along the table's x, and along its y."""
        return turned(self.fit.flag_slope, self.pose(ticks, 0)[..., 3])

    def grip(self, tool_pose: Floats, piece_mm: ArrayLike) -> Floats:
        """Where a piece sits once gripped, in the tool's own frame: it turns with the forearm."""
        offset_mm = turned(np.subtract(piece_mm, tool_pose[..., :2]), -tool_pose[..., 3])
        kept = 1 - self.fit.centring
        return np.asarray(offset_mm * (kept, 0 if self.design.claw else kept) + self.fit.slip_mm)

    def skeleton(self, ticks: Floats) -> Floats:
        """The points from the base to the flag, for one pose or a stack of them."""
        points = self._kinematics.skeleton(self.joint_values(ticks, 0))
        points[..., :2] = self._base_mm + turned(points[..., :2], self._heading)
        return np.concatenate([points, self.flag(ticks, 0)[..., None, :]], axis=-2)

    def flag_per_tick(self, ticks: Floats) -> Floats:
        """Row j is how far the flag moves for one tick of servo j."""
        steps = np.eye(len(ticks)) / 2
        return self.flag(ticks + steps, 0) - self.flag(ticks - steps, 0)

    def inverse(self, point_mm: Point, z_mm: float) -> Floats:
        """The joint values that put the tool's tip there, whatever the joints' limits."""
        xy = np.array(point_mm)
        x, y = turned(xy - self._base_mm, -self._heading)
        return self._kinematics.inverse(x, y, z_mm - float(self._surface_mm(xy)))

    def solve(self, point_mm: Point, z_mm: float) -> Floats:
        """Like `inverse`, but refuses a point past any limit."""
        try:
            values = self.inverse(point_mm, z_mm)
            self._check_limits(values)
        except UnreachableError as error:
            x, y = point_mm
            raise UnreachableError(
                Message("arm.cannot_reach", x=x, y=y, reason=message_of(error))
            ) from None
        return values

    def tick_limits(self) -> Floats:
        """The least ticks of each joint, and the most."""
        limits = np.array([joint.limits for joint in self.design.joints], dtype=float).T
        if self.design.drive.homes:
            return np.asarray(limits / self.degrees_per_tick)
        return np.asarray(np.clip(np.sort(self.ticks_for(limits, 0), axis=0), *self.travel_ticks))

    @cached_property
    def travel_ticks(self) -> Floats:
        """Where each servo was found to stop: a row of the least ticks, and one of the most."""
        ends = [(s.least_ticks or -math.inf, s.most_ticks or math.inf) for s in self.fit.servos]
        return np.array(ends).T

    def with_offsets_moved(self, change_deg: ArrayLike) -> "ArmModel":
        servos = tuple(
            replace(servo, offset_deg=servo.offset_deg + float(change))
            for servo, change in zip(self.fit.servos, np.asarray(change_deg), strict=True)
        )
        return replace(self, fit=replace(self.fit, servos=servos))

    def _check_limits(self, values: Floats) -> None:
        design, all_ticks = self.design, self.ticks_for(values, 0)
        travels_us = np.round(self.travel_ticks.T * design.tick_us)
        for joint, value, ticks, travel_us in zip(
            design.joints, values, all_ticks, travels_us, strict=True
        ):
            needs = [
                (value, joint.limits, joint.unit),
                (ticks * design.tick_us, design.pulse_range_us, " µs"),
                (ticks * design.tick_us, tuple(travel_us), " µs"),
            ]
            if design.drive.homes:
                needs = [(ticks * design.degrees_per_tick, joint.limits, joint.unit)]
            for needed, (low, high), unit in needs:
                if not low <= needed <= high:
                    limit = low if needed < low else high
                    raise UnreachableError(
                        Message(
                            "arm.past_limit",
                            joint=joint.title,
                            needed=needed,
                            limit=limit,
                            unit=unit,
                        )
                    )

    def _shaft_deg(self, asked_deg: Floats) -> Floats:
        offset, gain, quadratic, cubic = self._curve
        share = asked_deg / QUARTER_TURN_DEG
        return np.asarray(offset + gain * asked_deg + share**2 * (quadratic + cubic * share))

    def _surface_mm(self, xy: Floats) -> Floats:
        reach_squared = np.sum((xy - self._base_mm) ** 2, axis=-1) / self.design.reach_mm**2
        return np.asarray(self.fit.rise_mm - self.fit.sag_mm * reach_squared + xy @ self.fit.slope)

    @cached_property
    def _curve(self) -> Floats:
        fields = ("offset_deg", "gain", "quadratic_deg", "cubic_deg")
        return np.array([self.servo_values(field) for field in fields])

    @cached_property
    def _half_backlash_deg(self) -> Floats:
        return self.servo_values("backlash_deg") / 2

    @cached_property
    def _neutral(self) -> Floats:
        return np.array([joint.neutral for joint in self.design.joints], dtype=float)

    @cached_property
    def _per_degree(self) -> Floats:
        gearing = [joint.per_servo_degree for joint in self.design.joints]
        return self.servo_values("direction") * gearing

    @cached_property
    def _kinematics(self) -> Kinematics:
        drawn = self.design.kinematics
        if isinstance(drawn, Cartesian):
            return replace(drawn, skew_deg=self.fit.skew_deg)
        return replace(drawn, links_mm=tuple(np.add(drawn.links_mm, self.fit.links_mm)))

    @cached_property
    def _base_mm(self) -> Floats:
        return np.asarray(np.add((0, self.design.base_distance_mm), self.fit.base_mm))

    @property
    def _heading(self) -> float:
        return math.radians(self.fit.base_turn_deg - QUARTER_TURN_DEG)
