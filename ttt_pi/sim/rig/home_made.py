"""What a first build has wrong with it, on top of its cheap parts. The sizes are assumptions."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ttt_pi.sim.picture.optics import Optics, tilted_position_mm
from ttt_pi.sim.rig.builds import Build
from ttt_pi.sim.rig.camera import Timing
from ttt_pi.sim.rig.wear import Wear

Fault = Callable[[Wear, Build, np.random.Generator], Wear]

# Travel, and the microseconds in which it is made.
SERVO_KINDS = ((150, 2000), (180, 2000), (270, 2000), (150, 1000), (180, 1000))
# The builder raises the camera until it shows these: the spares, and the calibration sheet's edges.
IN_VIEW_MM = [
    (x * across, y * along, 0)
    for x, y in ((98, 69), (116, 48), (48, 84))
    for across in (-1, 1)
    for along in (-1, 1)
]


def _slow_release(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    return replace(wear, release_s=rng.uniform(0.08, 0.4))


def _pulling_magnet(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    return replace(wear, centring=rng.uniform(0, 1), drag_mm=rng.uniform(0, 1.5))


def _crooked_flag(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    aside = cmath.rect(rng.uniform(0, 4), rng.uniform(0, math.tau))
    rise_mm = rng.uniform(-10, 10)
    slope = cmath.rect(math.tan(math.radians(rng.uniform(0, 5))), rng.uniform(0, math.tau))
    return replace(
        wear,
        flag_error_mm=(aside.real, aside.imag, rise_mm),
        flag_slope=(slope.real, slope.imag),
        body_rise_mm=rise_mm,
    )


def _untidy_look(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    return replace(wear, bulk_mm=rng.uniform(30, 60), has_mat=True)


def _other_servos(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    servos = []
    for servo in wear.servos:
        travel_deg, span_us = SERVO_KINDS[rng.integers(len(SERVO_KINDS))]
        servos.append(
            replace(
                servo,
                gain=servo.gain * float(rng.choice([-1, 1])),
                travel_deg=travel_deg,
                gearing=travel_deg / 180 * 2000 / span_us,
                heard_us=(1500 - span_us / 2, 1500 + span_us / 2),
                stays_locked=rng.random() < 0.3,
            )
        )
    return replace(wear, servos=tuple(servos))


def _rough_mount(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    roll_deg = 90 * int(rng.integers(4)) + rng.uniform(-10, 10)
    tilt_deg, towards = rng.uniform(0, 25), rng.uniform(0, math.tau)
    height_mm = rng.uniform(220, 400) * build.camera_scale
    while True:
        position_mm = tilted_position_mm(wear.optics.aim_mm, height_mm, tilt_deg, towards)
        optics = replace(wear.optics, position_mm=position_mm, roll_deg=roll_deg)
        if _shows_the_table(optics, 1 + build.is_wide):
            return replace(wear, optics=optics)
        height_mm += 10


def _shows_the_table(optics: Optics, scale: float) -> bool:
    places_px = optics.project(np.multiply(IN_VIEW_MM, scale))
    return bool(np.all((places_px >= 0) & (places_px < optics.size_px)))


def _slow_camera(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    return replace(wear, timing=Timing(int(rng.integers(1, 5)), 8, 0.2))


def _small_prints(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    sheet, flag, board = rng.uniform(0.96, 1, 3).tolist()
    return replace(wear, sheet_print=sheet, flag_print=flag, board_print=board)


def _shiny_pieces(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    return replace(wear, gloss=rng.uniform(0.3, 1))


def _rough_joints(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    servos = tuple(
        replace(
            servo,
            cable_deg=rng.uniform(0, 0.4),
            ripple_deg=rng.uniform(0, 0.4),
            stiction_deg=rng.uniform(0, 0.7),
            drift_deg=rng.uniform(-0.5, 0.5),
        )
        for servo in wear.servos
    )
    lean = cmath.rect(math.radians(rng.uniform(0, 1.5)), rng.uniform(0, math.tau))
    links_mm = tuple(rng.uniform(-3, 3, len(wear.link_errors_mm)).tolist())
    return replace(
        wear, servos=servos, link_errors_mm=links_mm, lift_lean=(lean.real, lean.imag), bus_hz=1e5
    )


FAULTS: tuple[Fault, ...] = (
    *(_slow_release, _pulling_magnet, _crooked_flag, _other_servos, _rough_mount),
    *(_slow_camera, _small_prints, _shiny_pieces, _rough_joints, _untidy_look),
)
FAULTS_A_RIG = 6


def home_made(wear: Wear, build: Build, rng: np.random.Generator) -> Wear:
    for index in sorted(rng.permutation(len(FAULTS))[:FAULTS_A_RIG]):
        wear = FAULTS[index](wear, build, rng)
    return wear
