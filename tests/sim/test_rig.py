"""The rig is as harsh as the manual says."""

from dataclasses import replace

import numpy as np
import pytest

from ttt_pi.sim.picture.scene import Board
from ttt_pi.sim.rig.builds import BUILDS, ClawBuild
from ttt_pi.sim.rig.claw import Claw
from ttt_pi.sim.rig.home_made import home_made
from ttt_pi.sim.rig.magnet import Magnet
from ttt_pi.sim.rig.pca9685 import MODE1, PRESCALE, Pca9685
from ttt_pi.sim.rig.pins import MAGNET, Header
from ttt_pi.sim.rig.servo import Servo, ServoWear
from ttt_pi.sim.rig.table import Piece, Table
from ttt_pi.sim.rig.wear import WearLevel, draw_wear
from ttt_pi.sim.rig.whole import Rig, RigSpec

RNG = np.random.default_rng


def test_cheap_wear_spans_its_stated_ranges():
    rigs = [draw_wear(WearLevel.CHEAP, BUILDS["scara"], RNG(seed)) for seed in range(300)]
    servos = [servo for rig in rigs for servo in rig.servos]
    for things, name, low, high in [
        (servos, "horn_offset_deg", -5, 5),
        (servos, "gain", 0.92, 1.08),
        (servos, "quadratic_deg", -2, 2),
        (servos, "cubic_deg", -2, 2),
        (servos, "backlash_deg", 0.5, 1.5),
        (servos, "dead_band_us", 5, 5),
        (servos, "repeatability_deg", 0.1, 0.1),
        (rigs, "chip_clock_hz", 23e6, 27e6),
        (rigs, "ringing_hz", 4, 8),
        (rigs, "damping", 0.2, 0.5),
        (rigs, "sag_mm", 0, 4),
        (rigs, "table_tilt_deg", -0.5, 0.5),
        (rigs, "link_errors_mm", -1, 1),
        (rigs, "base_error_mm", -5, 5),
        (rigs, "base_error_deg", -3, 3),
        (rigs, "release_scatter_mm", 0.3, 0.3),
    ]:
        values = [getattr(thing, name) for thing in things]
        assert (np.min(values), np.max(values)) == pytest.approx((low, high), abs=(high - low) / 30)


@pytest.mark.simulated
async def test_a_seed_keeps_its_cheap_rig_and_its_home_made_one_only_adds_faults():
    cheap, home = (Rig(RigSpec(3, wear=level)).wear for level in (WearLevel.CHEAP, WearLevel.HOME))
    assert cheap.chip_clock_hz == home.chip_clock_hz == pytest.approx(23852173)
    assert cheap != home


def test_home_made_wear_spans_its_stated_ranges():
    build = BUILDS["scara"]
    rigs = [home_made(draw_wear(WearLevel.CHEAP, build, RNG(n)), build, RNG(n)) for n in range(300)]
    servos = [servo for rig in rigs for servo in rig.servos]
    for values, low, high in [
        ([rig.release_s for rig in rigs], 0.08, 0.4),
        ([rig.centring for rig in rigs], 0, 1),
        ([rig.flag_error_mm[2] for rig in rigs], -10, 10),
        ([np.hypot(*rig.flag_slope) for rig in rigs], 0, 0.087),
        ([rig.bulk_mm for rig in rigs], 0, 60),
        ([rig.sheet_print for rig in rigs], 0.96, 1),
        ([rig.optics.roll_deg for rig in rigs], -10, 280),
        ([rig.timing.frames_late for rig in rigs], 1, 4),
        ([servo.gain for servo in servos], -1.08, 1.08),
        ([servo.gearing for servo in servos], 150 / 180, 2),
        ([servo.stiction_deg for servo in servos], 0, 0.7),
    ]:
        assert (min(values), max(values)) == pytest.approx((low, high), abs=(high - low) / 20)


def run(servo, pulse_us, seconds):
    servo.receive(pulse_us)
    return [(servo.step(0.0025, 4, 0.2), servo.angle_deg)[1] for _ in range(round(seconds * 400))]


def test_a_servo_takes_time_rings_and_has_backlash():
    servo = Servo(ServoWear(backlash_deg=1.0, dead_band_us=5), 300, 0.0, RNG(0))
    angles = run(servo, 2000, 3)
    assert angles[40] < 30 < 50 < max(angles)
    run(servo, 2300, 3)
    assert run(servo, 2000, 3)[-1] - angles[-1] == pytest.approx(1.45, abs=0.02)


def test_the_chip_takes_a_prescale_only_asleep_and_pulses_only_awake():
    chip = Pca9685(27e6, lambda: None)
    chip.writeto(0x40, bytes([PRESCALE, 121]))
    chip.writeto(0x40, bytes([MODE1, 0x20]))
    chip.writeto(0x40, bytes([PRESCALE, 30]))
    chip.writeto(0x40, bytes([0x06, 0, 0, 51, 1]))
    assert chip.pulse_us(0) == pytest.approx(307 * 122 / 27)
    chip.writeto(0x40, bytes([MODE1, 0x30]))
    assert chip.pulse_us(0) is None


@pytest.mark.parametrize(
    ("at_mm", "turn_deg", "touches"),
    [
        ((3.9, 3.9), 0, False),
        ((4.1, 0), 0, True),
        ((5.5, 0), 45, False),
        ((3.9, 3.9), 45, True),
        ((59.9, 0), 0, True),
        ((60.1, 0), 0, False),
    ],
)
def test_a_22_mm_piece_has_4_mm_of_room(at_mm, turn_deg, touches):
    assert Table(replace(Board(), angle_deg=turn_deg)).touches_line(at_mm) is touches


@pytest.fixture
def magnet():
    return Magnet(Table(Board(), pieces=[Piece("B", (0.0, 0.0))]), 0.0, RNG(0))


@pytest.mark.parametrize(
    ("tip", "z_mm", "on_s", "holds"),
    [(5.9, 5.4, 0.05, True), (6.1, 4, 1, False), (0, 5.6, 1, False), (0, 4, 0.04, False)],
)
def test_the_magnet_grips_only_near_and_after_a_time(magnet, tip, z_mm, on_s, holds):
    magnet.switch(True, 0.0)
    magnet.move_to(tip, z_mm, 0.0, on_s)
    assert (magnet.held is not None) is holds


def test_an_off_centre_grip_is_kept_and_turns_with_the_tool(magnet):
    magnet.switch(True, 0.0)
    magnet.move_to(-3, 4, 0.0, 0.1)
    magnet.move_to(50, 12, np.pi / 2, 0.2)
    assert magnet.held.at_mm == pytest.approx((50, 3))


def test_a_lowered_tool_pushes_a_piece_onto_a_line(magnet):
    magnet.move_to(-30, 2, 0.0, 0.0)
    magnet.move_to(-15, 2, 0.0, 0.1)
    (piece,) = magnet.pushed_onto_line
    assert piece.at_mm == pytest.approx((6, 0))


def test_the_long_scara_wears_as_much_as_the_reference_and_rings_more_slowly():
    short, long = (draw_wear(WearLevel.CHEAP, BUILDS[a], RNG(4)) for a in ("scara", "long-scara"))
    assert (long.servos, long.sag_mm, long.damping) == (short.servos, short.sag_mm, short.damping)
    assert long.ringing_hz == pytest.approx(0.6 * short.ringing_hz)


@pytest.mark.parametrize("arm", ["long-scara", "gantry"])
def test_a_wide_rigs_camera_sees_the_whole_board_and_both_trays(arm):
    corners_mm = [
        (x * a, y * b, 0) for x, y in ((184, 184), (243, 147)) for a in (-1, 1) for b in (-1, 1)
    ]
    for seed in range(200):
        corners_px = draw_wear(WearLevel.CHEAP, BUILDS[arm], RNG(seed)).optics.project(corners_mm)
        assert ((corners_px >= 0) & (corners_px < (640, 480))).all()


def test_a_pin_that_is_claimed_again_starts_low():
    seen = []
    header = Header(lambda: None, lambda: seen.append(header.magnet_is_on))
    pin = header.factory.pin(MAGNET)
    pin.output_with_state(True)
    pin.function = "input"  # the power was cut
    seen.clear()
    pin.function = "output"
    assert seen == [False]


def lowered_claw(pieces, gap_mm=30):
    """Facing along x, so that its fingers are at either side of the x axis."""
    pulses_us = [1000 + gap_mm / 45 * 1000]
    claw = Claw(Table(Board(), pieces=pieces), 0, RNG(0), ClawBuild(3), lambda: pulses_us[0])

    def work(gap_mm, z_mm, now_s):
        pulses_us[0] = 1000 + gap_mm / 45 * 1000
        claw.listen(now_s)
        for later_s in (0, 0.2, 0.21):
            claw.move_to(0j, z_mm, 0.0, now_s + later_s)

    for z_mm in (20, 2.5):
        work(gap_mm, z_mm, 0)
    return claw, work


def test_a_claw_centres_a_piece_across_its_fingers_and_not_along_them():
    claw, work = lowered_claw([piece := Piece("B", (2, 3))])
    work(14, 2.5, 1)
    assert (claw.held, piece.at_mm) == (piece, (2, 0))


def test_a_finger_that_lands_on_a_piece_takes_nothing():
    claw, work = lowered_claw([Piece("B", (0, 6))])
    work(14, 2.5, 1)
    assert (claw.held, claw.tip_z_mm) == (None, 8)


def test_a_claw_that_opens_too_far_shoves_a_neighbour():
    claw, work = lowered_claw([Piece("B", (0, 0)), neighbour := Piece("W", (0, 29))])
    assert not claw.pushed
    work(40, 2.5, 1)
    assert claw.pushed == {neighbour}
