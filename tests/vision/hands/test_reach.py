"""The check for a hand while the arm is still, and what it learns as table."""

import asyncio
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.control.body.table_memory import TABLE_FILE, TableMemory
from ttt_pi.sim.picture.optics import Optics
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import TABLES, Room, random_room
from ttt_pi.sim.picture.scene import SKINS, Board, Hand, Limb, Scene, random_stone_board
from ttt_pi.sim.rig.sheet import A4_SHEET
from ttt_pi.vision.hands.changes import is_same, thumbnail
from ttt_pi.vision.hands.reach import ClearTable, compare
from ttt_pi.vision.hands.zones import zones_of
from ttt_pi.vision.pyramid import Pyramid

PARKED = np.array([(0, 125, 60), (-102, 166, 60), (-199, 114, 42), (-199, 114, 64)], float)
LOW_CAMERA = Optics(position_mm=(0, 0, 245))  # the calibration sheet runs out of its picture


class Desk:
    def __init__(self, table="walnut", optics=LOW_CAMERA):
        self.renderer = Renderer(
            optics, Room(table=TABLES[table], clutter=6, clear_mm=(146, 86)), seed=1
        )
        self.table = ClearTable(self.picture())
        camera = CameraModel(optics.position_mm, optics.focal_px)
        self.zones = zones_of(self.table.picture, 2, camera, (105, 76), PARKED, [])

    def picture(self, scene=None, tip_mm=None, skin=SKINS[2], exposure=1.0):
        hands = (Hand((*tip_mm, 8), -80, skin),) if tip_mm else ()
        scene = replace(scene or Scene(Board()), hands=hands)
        return thumbnail(Pyramid(self.renderer.render(scene, exposure=exposure)))[0]

    def sees_hand(self, *scene, on_sheet=False, **details):
        found = compare(self.picture(*scene, **details), self.table, self.zones, on_sheet)
        self.table = found.table
        return bool(found.hands.any())


@pytest.mark.parametrize("table", ["walnut", "pine", "white"])
def test_every_skin_shows_in_any_light_and_is_never_learnt(table):
    desk = Desk(table)
    for skin, exposure in zip(SKINS, (1, 0.6, 1.2, 0.8), strict=True):
        for _ in range(2):
            assert desk.sees_hand(tip_mm=(85, -20), skin=skin, exposure=exposure)
        assert not desk.sees_hand(exposure=exposure)


def test_a_hand_that_waits_outside_is_not_learnt_before_it_creeps_in():
    desk = Desk(optics=Optics())
    seen = [desk.sees_hand(tip_mm=(0, y_mm)) for y_mm in range(-100, -60, 6)]
    assert (seen[0], seen[-1]) == (False, True)


def test_a_board_may_turn_and_a_hand_that_was_taken_for_table_may_leave():
    desk = Desk()
    desk.table = ClearTable(desk.picture(tip_mm=(0, -30)))
    assert not desk.sees_hand(Scene(Board(angle_deg=45)))
    assert desk.sees_hand(tip_mm=(0, -30))


@pytest.mark.parametrize("table", ["walnut", "white"])
@pytest.mark.parametrize("starts_with_sheet", [False, True])
def test_the_calibration_sheet_comes_and_goes_and_hides_no_hand(table, starts_with_sheet):
    desk = Desk(table)
    if starts_with_sheet:
        desk.table = ClearTable(desk.picture(A4_SHEET))
    assert not desk.sees_hand(A4_SHEET, on_sheet=True)
    assert desk.sees_hand(A4_SHEET, on_sheet=True, tip_mm=(0, -20))
    assert desk.table.shows_sheet == starts_with_sheet
    assert not desk.sees_hand()
    assert not desk.table.shows_sheet
    assert desk.sees_hand(tip_mm=(0, -20))


@pytest.mark.parametrize("skin", SKINS)
def test_another_board_is_laid_and_a_hand_that_stayed_still_shows(skin):
    desk, large = Desk("grey", Optics()), Scene(random_stone_board(np.random.default_rng(0), 7, 22))
    assert desk.sees_hand(large, tip_mm=(0, -50), skin=skin)
    assert not desk.sees_hand(large)


@pytest.mark.parametrize("skin", SKINS)
def test_the_shadow_that_a_tall_arm_might_cast_excuses_no_hand(skin):
    desk = Desk(optics=(optics := Optics(position_mm=(0, 0, 600), focal_px=1060)))
    lying = np.array([(0, 235, 92), (30, 160, 210), (70, 70, 100), (85, 40, 20)], float)
    camera = CameraModel(optics.position_mm, optics.focal_px)
    desk.zones = zones_of(desk.table.picture, 2, camera, (105, 76), PARKED, [lying])
    assert desk.sees_hand(tip_mm=(-20, -45), skin=skin)


def test_a_sheet_that_filled_the_picture_may_leave_a_table_of_any_colour():
    desk = Desk("green mat", Optics(position_mm=(0, 0, 205), roll_deg=8))
    desk.table = ClearTable(desk.picture(A4_SHEET, exposure=0.6), shows_sheet=True)
    assert not desk.sees_hand(exposure=1.4)


def test_a_picture_in_another_light_is_not_the_same():
    desk = Desk()
    assert is_same(desk.picture(), desk.picture())
    assert not is_same(desk.picture(), desk.picture(exposure=0.1))


@pytest.mark.simulated
async def test_the_clear_table_outlasts_a_restart_and_a_damaged_file_is_ignored(tmp_path):
    memory, table = TableMemory(tmp_path), ClearTable(Desk().picture(), shows_sheet=True)
    memory.keep(table, 60.0)
    await asyncio.sleep(0.1)
    again = TableMemory(tmp_path)
    assert (again.rotation_deg, again.table.shows_sheet) == (60, True)
    assert is_same(again.table.picture, table.picture)
    content = (tmp_path / TABLE_FILE).read_bytes()
    for damaged in (b"", content[:300], content[:200] + bytes(99) + content[299:]):
        (tmp_path / TABLE_FILE).write_bytes(damaged)
        assert TableMemory(tmp_path).table is None


def test_an_arm_that_halted_at_the_persons_edge_hides_no_hand_beyond_its_flag():
    desk = Desk(optics=(optics := Optics(position_mm=(0, 0, 245))))
    lying = np.array([(0, 125, 60), (-70, 40, 60), (-50, -65, 42), (-50, -65, 64)], float)
    camera = CameraModel(optics.position_mm, optics.focal_px)
    held = desk.picture(tip_mm=(-64, 0))
    for flag_radius_mm, is_seen in ((None, False), (20, True)):
        zones = zones_of(held, 2, camera, (105, 76), PARKED, [lying], 68, flag_radius_mm)
        assert compare(held, desk.table, zones, False).hands.any() == is_seen


@pytest.mark.parametrize("table", ["walnut", "pine", "green mat"])
@pytest.mark.parametrize("knock", [((5, -4), 2), ((-4, 5), -1.5), ((0, 0), 2)])
def test_a_knock_while_the_board_turns_is_learnt_whole_and_hides_no_hand(table, knock):
    desk, turned = Desk(table), Scene(Board(angle_deg=40))
    desk.renderer.knock(replace(LOW_CAMERA, aim_mm=knock[0], roll_deg=knock[1]))
    for skin in SKINS:
        assert desk.sees_hand(turned, tip_mm=(-60, -40), skin=skin)
    assert not compare(desk.picture(turned), desk.table, desk.zones, False).outsiders.any()


@pytest.mark.parametrize("lamp_deg", [60, 90, 120])
def test_a_halted_arms_shadow_on_the_persons_side_is_no_hand_and_hides_none(lamp_deg):
    desk = Desk("white", optics := Optics(position_mm=(0, 0, 600), focal_px=1060))
    desk.renderer.room = replace(
        desk.renderer.room, light_from_deg=lamp_deg, light_elevation_deg=42, shadow_depth=0.55
    )
    desk.table = ClearTable(desk.picture())
    lying = np.array([(0, 235, 92), (-10, 120, 150), (-30, -40, 110), (-30, -40, 20)], float)
    links = (Limb(*map(tuple, ends), 24, TABLES["pine"]) for ends in pairwise(lying))
    arm = Scene(Board(), limbs=tuple(links))
    camera = CameraModel(optics.position_mm, optics.focal_px)
    desk.zones = zones_of(desk.table.picture, 2, camera, (105, 76), PARKED, [lying])
    assert not compare(desk.picture(arm), desk.table, desk.zones, False).hands.any()
    assert all(desk.sees_hand(arm, tip_mm=(-30, -40), skin=skin) for skin in SKINS)


@pytest.mark.parametrize("seed", [4, 34, 46])
def test_fine_print_is_still_table_after_a_knock(seed):
    rng, desk = np.random.default_rng(seed), Desk(optics=(optics := Optics((0, 0, 300))))
    room = replace(random_room(rng), clutter=14, clear_mm=(110, 80))
    desk.renderer = Renderer(optics, room, seed=seed)
    exposure = desk.renderer.meter(Scene(Board()))[0]
    table = ClearTable(desk.picture(exposure=exposure))
    aim_mm, roll_deg = tuple(rng.uniform(-5, 5, 2)), rng.uniform(-2, 2)
    desk.renderer.knock(replace(optics, aim_mm=aim_mm, roll_deg=roll_deg))
    for _ in range(2):
        found = compare(desk.picture(exposure=exposure), table, desk.zones, False)
        table = found.table
    assert not found.outsiders.any()
