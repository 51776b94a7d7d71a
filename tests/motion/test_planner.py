import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ttt_pi.motion.design import GANTRY, LONG_SCARA, PRESETS, SCARA
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import ArmFit, ArmModel, ServoFit, turned
from ttt_pi.motion.planner import Planner
from ttt_pi.motion.shaping import STEP_S, profile
from ttt_pi.sim.rig.servo import Servo, ServoWear

points = st.tuples(st.floats(-85, 85), st.floats(-45, 45))
LAYOUT = Layout()
SLACK = ArmModel(SCARA, replace(ArmFit.ideal(SCARA), servos=(ServoFit(backlash_deg=1.9),) * 3))


def carry(planner, source, target):
    start, goal = planner.stations.at(source), planner.stations.at(target)
    return goal, planner.travel(start, goal, carrying=True)


@pytest.mark.parametrize("name", [name for name in PRESETS if PRESETS[name].drive.name == "servos"])
@settings(max_examples=30)
@given(source=points, target=points)
def test_a_carried_piece_clears_the_others(name, source, target):
    planner = Planner(ArmModel.ideal(PRESETS[name]), LAYOUT, True)
    poses = planner.model.pose(carry(planner, source, target)[1].astype(float), 0)
    low = poses[poses[:, 2] < 2 * LAYOUT.piece_height_mm + 1]
    assert len(low)
    assert all(min(math.dist(p[:2], end) for end in (source, target)) < 5 for p in low)


@settings(max_examples=50)
@given(source=points, target=points)
def test_every_joint_ends_having_crossed_its_backlash_from_one_side(source, target):
    goal, path = carry(Planner(SLACK, LAYOUT, True), source, target)
    half_play = 1.9 / 2 / SLACK.degrees_per_tick
    joints = path[0].astype(float)
    for ticks in path:
        joints = np.clip(joints, ticks - half_play, ticks + half_play)
    assert goal.sides[2] == -1
    assert joints == pytest.approx(goal.ticks - goal.sides * half_play)


@settings(max_examples=30)
@given(source=points, target=points)
def test_a_gantry_goes_up_across_and_down_and_ends_on_one_side_of_its_backlash(source, target):
    fit = replace(ArmFit.ideal(GANTRY), servos=(ServoFit(backlash_deg=0.6),) * 3)
    planner = Planner(ArmModel(GANTRY, fit), LAYOUT, True)
    start, goal = planner.stations.at(source), planner.stations.at(target)
    corners = planner.corners(start, goal)
    assert list(corners[0, :2]) == list(start.ticks[:2])
    assert list(corners[-2, :2]) == list(goal.ticks[:2])
    assert min(planner.model.pose(corners[:-1], 0)[:, 2]) > 2 * LAYOUT.piece_height_mm + 2
    half_play, carriage = 0.3 / GANTRY.degrees_per_tick, start.ticks
    for ticks in corners:
        carriage = np.clip(carriage, ticks - half_play, ticks + half_play)
    assert carriage == pytest.approx(goal.ticks - goal.sides * half_play)


@pytest.mark.parametrize(("proven", "top_deg_per_s"), [(True, 300), (False, 150)])
def test_an_unproven_arm_runs_at_half_speed(proven, top_deg_per_s):
    planner = Planner(ArmModel.ideal(SCARA), LAYOUT, proven)
    path = planner.to_park(planner.stations.at((85, -56)))[:, 0]
    deg_per_s = abs(path[20:] - path[:-20]).max() * planner.model.degrees_per_tick / (20 * STEP_S)
    assert 0.9 * top_deg_per_s < deg_per_s < 1.03 * top_deg_per_s


def test_a_run_up_is_cut_short_at_a_joints_limit():
    planner = Planner(SLACK, LAYOUT, False)
    (low, high), run_up = SLACK.tick_limits(), planner.take_up_ticks()
    assert planner.backed_off(high - 1, -run_up) == pytest.approx(high)
    assert planner.backed_off(low + 1, run_up) == pytest.approx(low)
    assert planner.backed_off(high - 1, run_up) == pytest.approx(high - 1 - run_up)


def test_picking_off_centre_makes_up_the_fraction_of_a_tick():
    stations, rng = Planner(SLACK, LAYOUT, True).stations, np.random.default_rng(1)

    def miss_mm(pick, source, target):
        grip = SLACK.grip(pick.pose(SLACK), source)
        pose = stations.at(target, grip).pose(SLACK)
        return math.dist(pose[:2] + turned(grip, pose[3]), target)

    pairs = [((-85, rng.uniform(-56, 56)), tuple(rng.uniform(-32, 32, 2))) for _ in range(30)]
    nearest = np.mean([miss_mm(stations.at(a), a, b) for a, b in pairs])
    chosen = np.mean([miss_mm(stations.for_picking(a, b), a, b) for a, b in pairs])
    assert chosen < 0.7 * nearest


def test_the_other_side_of_the_backlash_halves_a_coarse_tick():
    servos = (ServoFit(gain=2, backlash_deg=1.3),) * 3
    model = ArmModel(SCARA, replace(ArmFit.ideal(SCARA), servos=servos))
    stations, rng = Planner(model, LAYOUT, True).stations, np.random.default_rng(1)
    targets = rng.uniform(-32, 32, (40, 2))
    misses_mm = [math.dist(stations.at(tuple(at)).pose(model)[:2], at) for at in targets]
    assert max(misses_mm) < 0.9  # with one side it is 1.4


def ringing_left(shape, hertz, damping):
    """The amplitude of a second-order system's swing at the end of a unit stroke."""
    pole = math.tau * hertz * complex(-damping, math.sqrt(1 - damping**2))
    ages_s = STEP_S * np.arange(len(shape))[::-1]
    return abs(np.diff(shape, prepend=0) @ np.exp(pole * ages_s))


@pytest.mark.parametrize("hertz", [3.5, 4, 5, 6, 7, 8])
@pytest.mark.parametrize("damping", [0.2, 0.35, 0.5])
def test_shaping_leaves_little_ringing_across_the_band(hertz, damping):
    assert ringing_left(profile(0.3, SCARA.ringing_hz), hertz, damping) < 0.012


@pytest.mark.parametrize("damping", [0.2, 0.35, 0.5])
def test_a_measured_band_gives_a_shorter_stroke_that_is_as_still(damping):
    shape = profile(0.3, (4.7, 6.2))
    assert len(shape) * STEP_S < len(profile(0.3, SCARA.ringing_hz)) * STEP_S - 0.1
    for swinging_hz in (5.1, 5.7):
        assert ringing_left(shape, swinging_hz / math.sqrt(1 - damping**2), damping) < 0.012


def test_an_unshaped_stroke_does_ring():
    assert ringing_left(profile(0.3), 4, 0.2) > 0.1


@pytest.mark.parametrize("proven", [True, False])
def test_taking_up_its_backlash_leaves_the_loosest_long_arm_still(proven):
    fit = replace(ArmFit.ideal(LONG_SCARA), servos=(ServoFit(backlash_deg=1.9),) * 3)
    planner = Planner(ArmModel(LONG_SCARA, fit), LAYOUT, proven)
    hover = planner.hover_over(planner.stations.at((168, -168)))
    pulses_us = planner.travel(hover, hover, carrying=True)[:, 0] * LONG_SCARA.tick_us
    start_deg = (pulses_us[0] - 1500) * 0.09 - 0.9
    shoulder = Servo(ServoWear(backlash_deg=1.8), 300, start_deg, np.random.default_rng(0))
    angles_deg = []
    for pulse_us in [*pulses_us, *[pulses_us[-1]] * 100]:
        shoulder.receive(pulse_us)
        shoulder.step(STEP_S, ringing_hz=2.05, damping=0.2)
        angles_deg.append(shoulder.angle_deg)
    assert math.radians(np.ptp(angles_deg[-100:])) * LONG_SCARA.reach_mm < 0.5
