from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.sim.picture.optics import Optics
from ttt_pi.sim.picture.printed_arm import printed_arm
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import TABLES, Room
from ttt_pi.sim.picture.scene import SKINS, WHITE, Board, Disc, Hand, Limb, Scene
from ttt_pi.vision.hands.guard import HandGuard, Margins
from ttt_pi.vision.hands.overhead import Overhead
from ttt_pi.vision.hands.silhouette import Silhouette


def scara(elbow, tool):
    """The reference arm's centre line: over its elbow's servo, and on to its tool and flag."""
    over_elbow, at_tool = ((*elbow, z) for z in (60, 90, 42)), ((*tool, z) for z in (42, 14, 64))
    return [(0, 125, 60), *over_elbow, *at_tool]


PARKED = scara((-102, 166), (-199, 114))
REACHING = scara((-60, 33), (-32, -70))
AT_THE_EDGE = scara((20, 17), (120, -30))
DEEP_SHADOWS = Room(table=TABLES["walnut"], shadow_depth=0.55, light_elevation_deg=45)


def bridge_at(y):
    return [(-330, y, 90), (330, y, 90), (40, y, 90), (40, y, 14), (40, y, 64)]


def solids(arm):
    """The printed arm as the rig draws it, or rods for a gantry's bridge."""
    if len(arm) != len(PARKED):
        return tuple(Limb(*ends, 22, (0.1, 0.25, 0.55)) for ends in pairwise(arm))
    shoulder, elbow, tool = (complex(*arm[index][:2]) for index in (0, 1, -2))
    return printed_arm(shoulder, -np.pi / 2, elbow, tool, arm[-2][2])


class Stage:
    def __init__(self, room, parked=PARKED, height_mm=300, work_area_mm=(105, 76), discs=()):
        optics = Optics(position_mm=(0, 0, height_mm))
        camera = CameraModel(optics.position_mm, optics.focal_px)
        self.renderer = Renderer(optics, room, seed=1)
        before = self.frame(parked, discs=discs)
        self.guard = HandGuard(before, np.array(parked), camera, work_area_mm, Margins(30, 60))

    def frame(self, arm, exposure=1.0, **things):
        return self.renderer.render(Scene(Board(), limbs=solids(arm), **things), exposure=exposure)

    def sees_hand(self, arm, **things):
        return self.guard.sees_hand(self.frame(arm, **things), np.array([arm]))


@pytest.mark.parametrize("light_from_deg", [0, 100, 200])
def test_every_skin_shows_on_walnut_beside_the_arms_shadow_which_does_not(light_from_deg):
    stage = Stage(replace(DEEP_SHADOWS, light_from_deg=light_from_deg))
    assert not stage.sees_hand(REACHING)
    for skin in SKINS:
        assert stage.sees_hand(REACHING, hands=(Hand((10, -70, 8), -80, skin),)), skin


def test_a_second_lamp_is_no_hand():
    one, other = (Stage(replace(DEEP_SHADOWS, light_from_deg=angle)) for angle in (20, 160))
    both = one.frame(REACHING) // 2 + other.frame(REACHING) // 2
    assert not one.guard.sees_hand(both, np.array([REACHING]))


@pytest.mark.parametrize("exposure", [0.5, 1.8])
def test_another_exposure_is_no_hand(exposure):
    assert not Stage(Room(table=TABLES["white"])).sees_hand(REACHING, exposure=exposure)


def test_a_spare_taken_from_outside_the_work_area_is_no_finger():
    stage = Stage(DEEP_SHADOWS, discs=(Disc((120, -30), WHITE),))
    assert not stage.sees_hand(AT_THE_EDGE)
    assert not stage.sees_hand(REACHING)


def test_a_hand_that_keeps_its_distance_is_let_be():
    assert not Stage(Room()).sees_hand(AT_THE_EDGE, hands=(Hand((-90, -115, 8), -90),))


def test_a_bridge_across_a_large_table_is_no_hand():
    stage = Stage(DEEP_SHADOWS, bridge_at(260), height_mm=540, work_area_mm=(250, 190))
    assert not any(stage.sees_hand(bridge_at(y)) for y in (150, 0, -100))
    assert stage.sees_hand(bridge_at(-100), hands=(Hand((-120, -175, 8), -80, SKINS[2]),))


def test_a_knock_to_the_camera_is_no_hand_and_hides_none():
    stage = Stage(Room(clutter=6, table=TABLES["pine"]))
    stage.renderer.knock(Optics(aim_mm=(4, -4), roll_deg=1.5))
    assert not stage.sees_hand(REACHING)
    assert stage.sees_hand(REACHING, hands=(Hand((40, -70, 8), -80, SKINS[1]),))


def test_a_hand_shows_where_the_arm_has_just_swept():
    stage = Stage(DEEP_SHADOWS)
    sweep = np.linspace(REACHING, AT_THE_EDGE, 12)
    assert not stage.guard.sees_hand(stage.frame(AT_THE_EDGE), sweep)
    hand = Hand((-25, -50, 8), -80, SKINS[3])
    assert stage.guard.sees_hand(stage.frame(AT_THE_EDGE, hands=(hand,)), sweep)


def test_a_tall_arm_that_has_hardly_moved_excuses_no_hand_as_its_shadow():
    tall = [(0, 235, 0), (-60, 130, 210), (-140, 0, 170), (-160, -20, 20), (-160, -20, 64)]
    stage = Stage(Room(table=TABLES["walnut"]), parked=tall)
    assert not stage.sees_hand(tall)
    dark = tuple(0.65 * level for level in TABLES["walnut"])
    assert stage.sees_hand(tall, hands=(Hand((-70, -62, 8), -80, dark),))


def test_the_first_sign_of_a_fingertip_asks_for_another_look():
    stage = Stage(Room(table=TABLES["walnut"]))
    arms_mm = np.array([PARKED])
    assert not stage.guard.sees_hand(stage.frame(PARKED), arms_mm)
    assert not stage.guard.is_doubtful
    fingertip = stage.frame(PARKED, hands=(Hand((0, -125, 8), -80, SKINS[0]),))
    assert not stage.guard.sees_hand(fingertip, arms_mm)
    assert stage.guard.is_doubtful


@pytest.mark.parametrize("grain", [0, 0.05])
def test_a_hand_of_the_tables_colour_shows_where_the_arms_shadow_might_be(grain):
    room = replace(DEEP_SHADOWS, grain=grain, shadow_depth=0.05)  # too faint to place the lamp
    stage = Stage(room)
    assert not stage.sees_hand(REACHING)
    for x_mm in (-45, -30, -15):
        assert stage.sees_hand(REACHING, hands=(Hand((x_mm, -65, 8), -90, room.table),)), x_mm


@pytest.mark.parametrize("grain", [0, 0.05])
def test_it_also_shows_where_the_tool_has_crossed_the_persons_side(grain):
    room = replace(DEEP_SHADOWS, grain=grain, shadow_depth=0.05)
    stage = Stage(room)
    sweep = np.linspace(scara((-70, 0), (-110, -105)), scara((20, -5), (110, -105)), 16)
    assert not stage.guard.sees_hand(stage.frame(AT_THE_EDGE), np.vstack([sweep, [AT_THE_EDGE]]))
    for x_mm in (-45, -15, 15):
        assert stage.sees_hand(AT_THE_EDGE, hands=(Hand((x_mm, -60, 8), -90, room.table),)), x_mm


def test_the_arms_shadow_does_not_pass_for_a_pose_that_it_has_left():
    camera = CameraModel((0, 0, 300), Optics().focal_px)
    table = Overhead(camera, (175, 146), np.zeros((480, 640, 3), np.uint8))
    poses = np.array([[(x, 140, 0), (x, -80, 0)] for x in range(-60, 61, 15)], float)
    silhouette = Silhouette(table, np.array([(-170.0, 140, 0), (-170, 0, 0)]), 30, 60)
    shadow, arm = (table.around(poses[[at], :, :2], 5) for at in (1, 7))
    assert silhouette.poses(arm | shadow, shadow, poses)[:, 0, 0].min() > 0
    # An arm of a shadow's colour may be either of the two.
    assert silhouette.poses(arm | shadow, arm | shadow, poses)[:, 0, 0].min() < 0
