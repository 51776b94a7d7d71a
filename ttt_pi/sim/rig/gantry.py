"""A gantry's mechanics: the firmware's motors pull belts, which move the magnet."""

import cmath
import math
from collections.abc import Callable

import numpy as np

from ttt_pi.sim.firmware.board import Board
from ttt_pi.sim.firmware.cable import Cable
from ttt_pi.sim.firmware.grbl import Grbl
from ttt_pi.sim.firmware.machine import Machine
from ttt_pi.sim.firmware.marlin import Marlin
from ttt_pi.sim.picture.scene import Limb, Point3, Print, Sheet
from ttt_pi.sim.rig.arm import MAGNET_COLOUR, STEP_S
from ttt_pi.sim.rig.builds import GantryBuild
from ttt_pi.sim.rig.magnet import DIAMETER_MM, Magnet
from ttt_pi.sim.rig.servo import Servo
from ttt_pi.sim.rig.sheet import flag_at
from ttt_pi.sim.rig.wear import AxisWear, Wear

FIRMWARES: dict[str, Callable[[Machine, int], Board]] = {"grbl": Grbl, "marlin": Marlin}
HOMES_TO_MAX = (False, True, True)
RINGS_FOR_S = 1.5  # after which the least damped has died away
BRIDGE_BEHIND_MM, OVERHANG_MM = 60.0, 50.0
BRIDGE_Z_MM, CARRIAGE_Z_MM = 55.0, 45.0
BRIDGE_WIDTH_MM, CARRIAGE_WIDTH_MM, RAIL_WIDTH_MM = 30.0, 44.0, 20.0
ALUMINIUM, CARRIAGE_COLOUR = (0.55, 0.54, 0.52), (0.08, 0.08, 0.09)


class Belt:
    """Motor → home switch (scatter) → pulley (scale) → belt (backlash, rings) → carriage."""

    def __init__(self, wear: AxisWear, home_mm: float, middle_mm: float, start_mm: float) -> None:
        self.wear, self._home_mm, self._middle_mm = wear, home_mm, middle_mm
        self._is_at_home = False
        self._homing_error_mm = self._speed = 0.0
        self.at_mm = self._pulled_to_mm = (start_mm - middle_mm) * wear.scale  # from the middle

    def step(self, motor_mm: float, omega: float, damping: float, rng: np.random.Generator) -> None:
        is_at_home = (motor_mm - self._middle_mm) / (self._home_mm - self._middle_mm) > 0.999
        if is_at_home and not self._is_at_home:
            self._homing_error_mm = rng.normal(0, self.wear.homing_scatter_mm)
        self._is_at_home = is_at_home
        belt_mm = (motor_mm - self._middle_mm) * self.wear.scale + self._homing_error_mm
        play_mm, was_mm = self.wear.backlash_mm / 2, self._pulled_to_mm
        self._pulled_to_mm = min(belt_mm + play_mm, max(belt_mm - play_mm, was_mm))
        slip = self._speed - (self._pulled_to_mm - was_mm) / STEP_S
        self._speed += (omega**2 * (was_mm - self.at_mm) - 2 * damping * omega * slip) * STEP_S
        self.at_mm += self._speed * STEP_S


class Gantry:
    def __init__(
        self,
        build: GantryBuild,
        wear: Wear,
        firmware: str,
        magnet: Magnet,
        rng: np.random.Generator,
    ) -> None:
        self.magnet = magnet
        self.has_flag = True
        self.driven_at_s = 0.0  # when a motor last turned
        self.servos: list[Servo] = []
        width_mm, depth_mm, height_mm = build.travel_mm
        left_at_mm = (rng.uniform(0.2, 0.8) * width_mm, 0.95 * depth_mm, 0.7 * height_mm)
        machine = Machine(build.travel_mm, homes_to_max=HOMES_TO_MAX, start_mm=left_at_mm)
        self.firmware: Board = FIRMWARES[firmware](machine, build.baud)
        self.cable = Cable(self.firmware)
        self.belts = [
            Belt(belt, machine.from_home_mm(axis, 0), build.travel_mm[axis] / 2, left_at_mm[axis])
            for axis, belt in enumerate(wear.axes)
        ]
        self._build, self._wear, self._rng = build, wear, rng
        self._middle_mm = complex(0, build.base_y_mm) + complex(*wear.base_error_mm)
        self._along_x = cmath.rect(1, math.radians(wear.base_error_deg))
        self._along_y = self._along_x * cmath.rect(1, math.radians(90 - wear.skew_deg))
        self._slope = [math.tan(math.radians(tilt)) for tilt in wear.table_tilt_deg]
        self._time_s = 0.0
        self._follow_belts()

    def run_until(self, now_s: float) -> None:
        omega, firmware = math.tau * self._wear.ringing_hz, self.firmware
        while self._time_s + STEP_S <= now_s:
            is_still = not firmware.moved_since(self._time_s - RINGS_FOR_S)
            if is_still and not self.magnet.is_changing(self._time_s):
                self._time_s = now_s
                return
            was_mm = firmware.motor_mm(self._time_s)
            self._time_s += STEP_S
            motors_mm = firmware.motor_mm(self._time_s)
            if motors_mm != was_mm:
                self.driven_at_s = self._time_s
            for belt, motor_mm in zip(self.belts, motors_mm, strict=True):
                belt.step(motor_mm, omega, self._wear.damping, self._rng)
            self._follow_belts()

    @property
    def tip_mm(self) -> Point3:
        return self._tip.real, self._tip.imag, self.magnet.tip_z_mm

    def limbs(self) -> tuple[Limb, ...]:
        """The bridge, the carriage and the magnet."""
        x, y = self.belts[0].at_mm, self.belts[1].at_mm
        end_mm, behind = self._build.travel_mm[0] / 2 + OVERHANG_MM, y + BRIDGE_BEHIND_MM
        high_mm, low_mm = (z + self._build.body_rise_mm for z in (BRIDGE_Z_MM, CARRIAGE_Z_MM))
        left, right = (self._point(side * end_mm, behind, high_mm) for side in (-1, 1))
        mount, tool = (self._point(x, along, low_mm) for along in (behind, y))
        return (
            Limb(left, right, BRIDGE_WIDTH_MM, ALUMINIUM),
            Limb(mount, tool, CARRIAGE_WIDTH_MM, CARRIAGE_COLOUR),
            Limb(tool, self.tip_mm, DIAMETER_MM, MAGNET_COLOUR),
        )

    def rails(self) -> tuple[Sheet, ...]:
        """They lie on the table and never move, so they are drawn with it, and only once."""
        width_mm, depth_mm, _ = self._build.travel_mm
        size_mm, turn_deg = (RAIL_WIDTH_MM, depth_mm + 4 * OVERHANG_MM), self._wear.base_error_deg
        middles = (self._point(side * (width_mm / 2 + OVERHANG_MM), 0, 0) for side in (-1, 1))
        return tuple(Sheet(middle[:2], size_mm, turn_deg, ALUMINIUM) for middle in middles)

    def flag(self) -> tuple[Print, ...]:
        ahead, left, up = np.add(self._build.flag_mm, self._wear.flag_error_mm).tolist()
        x, y = self.belts[0].at_mm + left, self.belts[1].at_mm - ahead
        centre = self._point(x, y, self.magnet.tip_z_mm + up)
        scale = self._wear.flag_print * (1 + self._build.is_wide)
        slope = complex(*self._wear.flag_slope) * -1j  # ahead is down the table
        return flag_at(centre, scale, slope) if self.has_flag else ()

    def _follow_belts(self) -> None:
        build, wear = self._build, self._wear
        x, y, z = (belt.at_mm for belt in self.belts)
        self._tip = complex(*self._point(x, y, 0.0)[:2])
        across, along = (2 * x / build.travel_mm[0]) ** 2, (2 * y / build.travel_mm[1]) ** 2
        z += build.travel_mm[2] / 2 - build.tool_drop_mm + wear.tool_error_mm
        z += wear.bed_dish_mm * (1 - (across + along) / 2) - wear.sag_mm * (1 - across)
        z -= self._slope[0] * self._tip.real + self._slope[1] * self._tip.imag
        self.magnet.move_to(self._tip, z, 0.0, self._time_s)

    def _point(self, x_mm: float, y_mm: float, z_mm: float) -> Point3:
        at = self._middle_mm + x_mm * self._along_x + y_mm * self._along_y
        return at.real, at.imag, z_mm
