from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttt_pi.errors import UnreachableError
from ttt_pi.grid import Grid
from ttt_pi.motion.design import GANTRY, PRESETS, SCARA
from ttt_pi.motion.drift import followed
from ttt_pi.motion.layout import Layout, stone_layout, xiangqi_layout
from ttt_pi.motion.model import ArmFit, ArmModel, ServoFit
from ttt_pi.motion.planner import Planner
from ttt_pi.motion.reach import base_distances_mm, out_of_reach
from ttt_pi.sim.rig.builds import BUILDS

points = st.tuples(st.floats(-85, 85), st.floats(-45, 45))


def worn(design):
    servo = ServoFit(-1, 4.0, 1.07, 1.5, -2.0, 1.6)
    fit = replace(
        ArmFit.ideal(design), servos=(servo,) * len(design.joints), base_turn_deg=2.0, skew_deg=1.0
    )
    return ArmModel(design, replace(fit, base_mm=(3, -4), sag_mm=3.0, slope=(0.005, -0.005)))


@pytest.mark.parametrize("name", PRESETS)
@given(point=points, z_mm=st.floats(3, 11), side=st.sampled_from([-1, 1]))
def test_the_ticks_for_a_point_lead_back_to_it(name, point, z_mm, side):
    model = worn(PRESETS[name])
    pose = model.pose(model.ticks_for(model.inverse(point, z_mm), side), side)
    assert pose[:3] == pytest.approx((*point, z_mm), abs=1e-3)


@pytest.mark.parametrize("name", [name for name in PRESETS if PRESETS[name].drive.name == "servos"])
@given(point=points)
def test_the_rigs_own_geometry_agrees(name, point):
    model, build = ArmModel.ideal(PRESETS[name]), BUILDS[name]
    values = model.inverse(point, 5.0)
    ahead, left, z_mm = build.chain(values, build.links_mm)[0][-1]
    assert (left, build.base_y_mm - ahead, z_mm) == pytest.approx((*point, 5.0), abs=1e-6)
    assert model.skeleton(model.ticks_for(values, 0))[-2] == pytest.approx((*point, 5.0), abs=1e-6)


@pytest.mark.parametrize("design", PRESETS.values(), ids=PRESETS)
def test_a_stack_of_poses_has_the_skeleton_of_each(design):
    model = worn(design)
    poses = model.neutral_ticks + np.random.default_rng(0).uniform(-40, 40, (5, len(design.joints)))
    assert model.skeleton(poses) == pytest.approx(np.array([model.skeleton(p) for p in poses]))


def test_the_reference_arm_works_the_angles_of_its_drawing():
    model = ArmModel.ideal(SCARA)
    assert model.solve((85, -56), 4)[1] == pytest.approx(49, abs=0.5)
    assert model.solve((0, 45), 4)[1] == pytest.approx(137.4, abs=0.5)
    assert model.solve((85, -56), 4)[0] - model.solve((-85, 56), 4)[0] == pytest.approx(112, abs=1)


@pytest.mark.parametrize(
    ("point", "z_mm", "complaint"),
    [
        ((0, -120), 4, "elbow would have to span 245 mm, outside its limits of 0 to 220 mm"),
        ((0, 90), 4, r"shoulder would need|elbow would need 161.7°, past its limit of 154°"),
        ((-100, 120), 4, "shoulder would need .* past its limit of -125°"),
        ((0, 0), 30, "lift would need 30.0 mm, past its limit of 17.5 mm"),
    ],
)
def test_an_unreachable_point_names_the_joint_and_the_limit(point, z_mm, complaint):
    with pytest.raises(UnreachableError, match=complaint):
        ArmModel.ideal(SCARA).solve(point, z_mm)


@pytest.mark.parametrize("design", PRESETS.values(), ids=PRESETS)
def test_each_preset_reaches_the_contests_table(design):
    assert out_of_reach(Planner(ArmModel.ideal(design), Layout(), True)) == []


def test_a_four_joint_arm_leans_its_tool_only_at_the_end_of_its_reach():
    model = ArmModel.ideal(PRESETS["four-joint"])
    near_deg, far_deg = (model.solve(point, 2.5)[1:].sum() + 90 for point in ((0, 0), (85, -56)))
    assert near_deg == pytest.approx(0)
    assert 0 < far_deg < 2


def test_a_servo_is_sent_no_further_than_it_was_found_to_turn():
    servos = (ServoFit(least_ticks=200, most_ticks=400), ServoFit(), ServoFit())
    planner = Planner(ArmModel(SCARA, replace(ArmFit.ideal(SCARA), servos=servos)), Layout(), True)
    assert planner.park.ticks[0] == 200
    assert list(planner.model.tick_limits()[:, 0]) == [200, 400]
    assert "past its limit of 976 µs" in out_of_reach(planner)[0]


def test_it_finds_the_base_distances_that_work_or_that_none_does():
    def planner(links_mm, distance_mm):
        kinematics = replace(SCARA.kinematics, links_mm=links_mm)
        design = replace(SCARA, kinematics=kinematics, base_distance_mm=distance_mm)
        return Planner(ArmModel.ideal(design), Layout(), True)

    distances_mm = base_distances_mm(planner((110, 110), 200))
    assert 125 in distances_mm
    assert out_of_reach(planner((110, 110), distances_mm[-1])) == []
    assert out_of_reach(planner((110, 110), distances_mm[-1] + 5)) != []
    assert base_distances_mm(planner((40, 40), 125)) == []


def stone_planner(design, more=0):
    size = design.stone_board_size + more
    layout = stone_layout(Grid(size, size), design.stone_pitch_mm, 18, 4)
    return Planner(ArmModel.ideal(design), layout, True)


@pytest.mark.parametrize("design", PRESETS.values(), ids=PRESETS)
def test_each_preset_reaches_its_own_stone_board_and_trays(design):
    assert out_of_reach(stone_planner(design)) == []


@pytest.mark.parametrize("name", ["xiangqi-scara", "xiangqi-gantry"])
@pytest.mark.parametrize("piece_mm", [(30, 12), (35, 16)])
def test_the_xiangqi_presets_reach_an_ordinary_set(name, piece_mm):
    layout = xiangqi_layout((40, 40), *piece_mm, border_mm=25)
    assert out_of_reach(Planner(ArmModel.ideal(PRESETS[name]), layout, True)) == []


def test_a_board_far_too_large_is_told_briefly():
    lines = out_of_reach(stone_planner(SCARA, more=8))
    assert len(lines) == 13
    assert lines[-1].endswith("more places")


def test_a_gantrys_limits_are_on_the_coordinates_that_it_is_sent():
    model = ArmModel.ideal(GANTRY)
    assert model.solve((-228, 132), 4) == pytest.approx((22, 342, 12))
    with pytest.raises(
        UnreachableError, match=r"x axis would need 2\.0 mm, past its limit of 3 mm"
    ):
        model.with_offsets_moved([20, 0, 0]).solve((-228, 132), 4)


def test_landings_follow_a_slow_drift():
    model, rng = ArmModel.ideal(SCARA), np.random.default_rng(0)
    truth, misses_mm = model, []
    for _ in range(100):
        truth = truth.with_offsets_moved([0.02, -0.015, 0])
        ticks = model.ticks_for(model.solve(tuple(rng.uniform(-40, 40, 2)), 4), 1)
        miss_mm = (truth.pose(ticks, 1) - model.pose(ticks, 1))[:2]
        misses_mm.append(np.linalg.norm(miss_mm))
        model = followed(model, ticks, miss_mm + rng.normal(0, 0.3, 2))
    unfollowed_mm = np.linalg.norm(
        (truth.pose(ticks, 1) - ArmModel.ideal(SCARA).pose(ticks, 1))[:2]
    )
    assert np.mean(misses_mm[-30:]) < 0.4 < 3 < unfollowed_mm
