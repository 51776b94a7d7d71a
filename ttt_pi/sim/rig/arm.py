"""The arm's mechanics: servos move the linkage, which moves the magnet."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ttt_pi.sim.picture.printed_arm import additions, printed_arm
from ttt_pi.sim.picture.scene import Block, Limb, Point3, Print
from ttt_pi.sim.rig.builds import ServoBuild
from ttt_pi.sim.rig.magnet import DIAMETER_MM, Magnet
from ttt_pi.sim.rig.servo import Servo
from ttt_pi.sim.rig.sheet import flag_at
from ttt_pi.sim.rig.wear import Wear

STEP_S = 0.0025
LIFT_STOPS_DEG = (-60.0, 60.0)
LIFT_RESPONSE = (25.0, 0.8)  # hertz and damping: it carries too little to ring
STRETCHED_SLOWING = 0.15  # of the ringing's frequency, at the longest reach
LINK_WIDTH_MM = 22.0
LINK_COLOUR, MAGNET_COLOUR = (0.10, 0.25, 0.55), (0.3, 0.3, 0.3)


def _raised(solid: Block | Limb, by_mm: float) -> Block | Limb:
    (x, y, z), (u, v, w) = solid.start_mm, solid.end_mm
    return replace(solid, start_mm=(x, y, z + by_mm), end_mm=(u, v, w + by_mm))


class Arm:
    def __init__(
        self, build: ServoBuild, wear: Wear, magnet: Magnet, rng: np.random.Generator
    ) -> None:
        self.magnet = magnet
        self.has_flag = True
        self.driven_at_s = 0.0  # when a pulse last turned a motor
        self.servos = [
            Servo(servo, axis.deg_per_s, (axis.resting - axis.middle) / axis.per_degree, rng)
            for axis, servo in zip(build.axes, wear.servos, strict=True)
        ]
        for axis, servo in zip(build.axes, self.servos, strict=True):
            if axis.is_lift:
                servo.stops_deg, servo.sinks = LIFT_STOPS_DEG, True
        self._build, self._wear = build, wear
        self._links_mm = np.add(build.links_mm, wear.link_errors_mm).tolist()
        self._base_mm = complex(0, build.base_y_mm) + complex(*wear.base_error_mm)
        self._facing = math.radians(wear.base_error_deg - 90)
        self._slope = [math.tan(math.radians(tilt)) for tilt in wear.table_tilt_deg]
        self._time_s = self._next_pulse_s = 0.0
        self._follow_joints()

    def run_until(
        self, now_s: float, pulses_us: Callable[[], list[float | None]], period_s: float
    ) -> None:
        """Catches up with the clock. Servos hear a new pulse width only once a period."""
        pulses = None
        while self._time_s + STEP_S <= now_s:
            self._time_s += STEP_S
            if self._time_s >= self._next_pulse_s:
                self._next_pulse_s += period_s
                pulses = pulses or pulses_us()
                for servo, pulse_us in zip(self.servos, pulses, strict=True):
                    servo.receive(pulse_us, self._time_s)
                self.magnet.listen(self._time_s)
            is_moving = self._step_servos()
            self._follow_joints()
            if pulses and not is_moving and not self.magnet.is_changing(self._time_s):
                self._time_s = now_s
                self._next_pulse_s = now_s + (self._next_pulse_s - now_s) % period_s

    @property
    def tip_mm(self) -> Point3:
        return self._tip.real, self._tip.imag, self.magnet.tip_z_mm

    def limbs(self) -> tuple[Limb, ...]:
        points = [(*self._on_table(x, y), z) for x, y, z in self._chain[:-1]]
        links = [Limb(*ends, LINK_WIDTH_MM, LINK_COLOUR) for ends in pairwise(points)]
        return *links, Limb(points[-1], self.tip_mm, DIAMETER_MM, MAGNET_COLOUR)

    def solids(self) -> tuple[Block | Limb, ...]:
        """What the camera sees. `limbs` is the centre line."""
        bulk_mm, limbs = self._wear.bulk_mm, self.limbs()
        upper, fore = ((limb.start_mm, limb.end_mm) for limb in limbs[:2])
        added = additions(upper, fore, bulk_mm) if bulk_mm else ()
        if not self._build.is_printed:
            return limbs + added
        elbow = complex(*self._on_table(*self._chain[1][:2]))
        solids = printed_arm(self._base_mm, self._facing, elbow, self._tip, self.magnet.tip_z_mm)
        return tuple(_raised(solid, self._wear.body_rise_mm) for solid in solids) + added

    def flag(self) -> tuple[Print, ...]:
        ahead, left, up = np.add(self._build.flag_mm, self._wear.flag_error_mm).tolist()
        at = self._tip + complex(ahead, left) * cmath.rect(1, self._heading)
        centre = (at.real, at.imag, self.magnet.tip_z_mm + up)
        scale = self._wear.flag_print * (1 + self._build.is_wide)
        slope = complex(*self._wear.flag_slope) * cmath.rect(1, self._heading)
        return flag_at(centre, scale, slope) if self.has_flag else ()

    def _step_servos(self) -> bool:
        ringing_hz = self._wear.ringing_hz * (1 - STRETCHED_SLOWING * self._stretch)
        is_moving = False
        for axis, servo in zip(self._build.axes, self.servos, strict=True):
            response = LIFT_RESPONSE if axis.is_lift else (ringing_hz, self._wear.damping)
            is_moving |= servo.step(STEP_S, *response)
            if servo.is_turning:
                self.driven_at_s = self._time_s
        return is_moving

    def _follow_joints(self) -> None:
        joints = [
            axis.middle + axis.per_degree * servo.angle_deg
            for axis, servo in zip(self._build.axes, self.servos, strict=True)
        ]
        self._chain, heading = self._build.chain(joints, self._links_mm)
        ahead, left, z_mm = self._chain[-1]
        lean = complex(*self._wear.lift_lean) * z_mm * cmath.rect(1, heading)
        ahead, left = ahead + lean.real, left + lean.imag
        self._stretch = (ahead**2 + left**2) / self._build.longest_reach_mm**2
        x, y = self._on_table(ahead, left)
        self._tip, self._heading = complex(x, y), heading + self._facing
        z_mm -= self._wear.sag_mm * self._stretch + self._slope[0] * x + self._slope[1] * y
        self.magnet.move_to(self._tip, z_mm, self._heading, self._time_s)

    def _on_table(self, ahead_mm: float, left_mm: float) -> tuple[float, float]:
        at = self._base_mm + complex(ahead_mm, left_mm) * cmath.rect(1, self._facing)
        return at.real, at.imag
