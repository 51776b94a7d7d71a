"""How one rig departs from the drawing. The robot never sees any of it."""

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial

import numpy as np

from ttt_pi.sim.picture.optics import Optics, random_optics
from ttt_pi.sim.picture.scene import Point2, Point3
from ttt_pi.sim.rig.builds import GantryBuild, ServoBuild
from ttt_pi.sim.rig.camera import Timing
from ttt_pi.sim.rig.magnet import RELEASE_S
from ttt_pi.sim.rig.mounting import mounted
from ttt_pi.sim.rig.servo import ServoWear


class WearLevel(StrEnum):
    NONE = "none"
    CHEAP = "cheap"
    HOME = "home"  # cheap, and built at home: see `home_made`


@dataclass(frozen=True)
class AxisWear:
    """Of one axis of a gantry."""

    scale: float = 1.0
    backlash_mm: float = 0.0
    homing_scatter_mm: float = 0.0


@dataclass(frozen=True)
class Wear:
    servos: tuple[ServoWear, ...] = ()
    link_errors_mm: tuple[float, ...] = ()
    axes: tuple[AxisWear, ...] = ()
    skew_deg: float = 0.0
    tool_error_mm: float = 0.0  # in the height at which a gantry's tool is clamped
    chip_clock_hz: float = 25e6
    ringing_hz: float = 6.0
    damping: float = 0.35
    sag_mm: float = 0.0  # at the longest reach, or in the middle of a bridge
    bed_dish_mm: float = 0.0  # how much lower a gantry's bed is in the middle than at the ends
    table_tilt_deg: Point2 = (0.0, 0.0)
    base_error_mm: Point2 = (0.0, 0.0)
    base_error_deg: float = 0.0
    flag_error_mm: Point3 = (0.0, 0.0, 0.0)
    flag_slope: Point2 = (0.0, 0.0)  # millimetres up, for each one ahead and to the left
    release_scatter_mm: float = 0.0
    optics: Optics = field(default_factory=Optics)
    timing: Timing = field(default_factory=Timing)
    release_s: float = RELEASE_S
    centring: float = 0.0
    drag_mm: float = 0.0
    lift_lean: Point2 = (0.0, 0.0)  # millimetres ahead and to the left, for each one up
    body_rise_mm: float = 0.0  # of the whole arm, to make up for a tool of another length
    gloss: float = 0.0
    bulk_mm: float = 0.0  # how far a bracket and a slack cable stand out from the links' middle
    has_mat: bool = False
    bus_hz: float = math.inf
    # The scale at which each page was printed.
    sheet_print: float = 1.0
    flag_print: float = 1.0
    board_print: float = 1.0


def draw_wear(
    level: WearLevel,
    build: ServoBuild | GantryBuild,
    rng: np.random.Generator,
    backlash_scale: float = 1.0,
) -> Wear:
    is_cheap = level is not WearLevel.NONE
    if isinstance(build, GantryBuild):
        true = Wear(axes=(AxisWear(),) * 3, ringing_hz=18, damping=0.1)
        wear = _set_up_by_eye(_cheap_gantry(rng, backlash_scale), rng) if is_cheap else true
    else:
        true = Wear((ServoWear(),) * len(build.axes), (0.0,) * len(build.links_mm))
        wear = _set_up_by_eye(_cheap_arm(build, rng, backlash_scale), rng) if is_cheap else true
        servos = tuple(
            replace(servo, travel_deg=axis.travel_deg, gearing=axis.gearing)
            for servo, axis in zip(wear.servos, build.axes, strict=True)
        )
        wear = replace(wear, servos=servos, ringing_hz=wear.ringing_hz * build.ringing_scale)
    return replace(wear, optics=mounted(wear.optics, build))


def _cheap_gantry(rng: np.random.Generator, backlash_scale: float) -> Wear:
    """Belts on aluminium extrusion, squared by eye, with lever switches."""
    within = partial(_within, rng)
    return Wear(
        axes=tuple(
            AxisWear(1 + within(0.01), rng.uniform(0.1, 0.6) * backlash_scale, 0.15) for _ in "xyz"
        ),
        skew_deg=within(1),
        tool_error_mm=within(2),
        ringing_hz=rng.uniform(10, 25),
        damping=rng.uniform(0.05, 0.15),
        sag_mm=rng.uniform(0, 1),
        bed_dish_mm=within(1),
    )


def _cheap_arm(build: ServoBuild, rng: np.random.Generator, backlash_scale: float) -> Wear:
    within = partial(_within, rng)
    servos = tuple(
        ServoWear(
            horn_offset_deg=within(5),
            gain=1 + within(0.08),
            quadratic_deg=within(2),
            cubic_deg=within(2),
            backlash_deg=rng.uniform(0.5, 1.5) * backlash_scale,
            dead_band_us=5,
            repeatability_deg=0.1,
            nudge_deg=120 if axis.is_lift else 10,
        )
        for axis in build.axes
    )
    return Wear(
        servos=servos,
        link_errors_mm=tuple(within(1) for _ in build.links_mm),
        chip_clock_hz=rng.uniform(23e6, 27e6),
        ringing_hz=rng.uniform(4, 8),
        damping=rng.uniform(0.2, 0.5),
        sag_mm=rng.uniform(0, 4),
    )


def _set_up_by_eye(wear: Wear, rng: np.random.Generator) -> Wear:
    within = partial(_within, rng)
    return replace(
        wear,
        table_tilt_deg=(within(0.5), within(0.5)),
        base_error_mm=(within(5), within(5)),
        base_error_deg=within(3),
        flag_error_mm=(within(1), within(1), within(2)),
        release_scatter_mm=0.3,
        optics=random_optics(rng),
    )


def _within(rng: np.random.Generator, limit: float) -> float:
    return rng.uniform(-limit, limit)
