import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from ttt_pi.calibration.camera import LOOKING_DOWN, CameraModel
from ttt_pi.calibration.piece import find_test_pieces
from ttt_pi.calibration.sheet import dot_places_mm, dots_in, number_dots, read_sheet
from ttt_pi.calibration.upright import upright
from ttt_pi.errors import CalibrationError
from ttt_pi.game.colour import Colour
from ttt_pi.motion.layout import Layout
from ttt_pi.sim.picture.optics import Optics, random_optics, tilted_position_mm
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import random_room
from ttt_pi.sim.picture.scene import BLACK, Disc, Print, Scene
from ttt_pi.sim.rig.sheet import A4_SHEET, FLAG_RINGS, joined_sheet
from ttt_pi.vision.markers import find_cut_flag, find_flag
from ttt_pi.vision.reading import Piece, Reading, Sight, Status

CAMERA = CameraModel((20, -30, 290), 540, (5, -4, 3), (322, 236), (-0.15, 0.03))
POINTS = np.random.default_rng(0).uniform((-110, -80, 0), (110, 80, 60), (50, 3))


def test_it_projects_as_opencv_does():
    rotation = cv2.Rodrigues(np.radians(CAMERA.lean_deg))[0] @ LOOKING_DOWN
    matrix = np.array([[540.0, 0, 322], [0, 540, 236], [0, 0, 1]])
    pose = cv2.Rodrigues(rotation)[0], -rotation @ CAMERA.position_mm
    expected = cv2.projectPoints(POINTS, *pose, matrix, np.array([-0.15, 0.03, 0, 0]))[0]
    assert CAMERA.to_pixels(POINTS) == pytest.approx(expected.reshape(-1, 2), abs=1e-6)


def test_pixels_lead_back_to_the_point_with_its_parallax_removed():
    for point in POINTS:
        assert CAMERA.to_table(CAMERA.to_pixels(point), point[2]) == pytest.approx(
            point[:2], abs=1e-3
        )


@pytest.mark.parametrize("seed", range(2))
def test_the_dots_are_numbered_and_the_flag_found_to_a_fraction_of_a_pixel(seed):
    rng = np.random.default_rng(seed)
    optics = random_optics(rng)
    renderer = Renderer(optics, random_room(rng), seed)
    at_mm = (*rng.uniform(-60, 60, 2), 55.0)
    scene = Scene(
        sheet=A4_SHEET.sheet,
        prints=A4_SHEET.prints + tuple(Print(at_mm, *ring) for ring in FLAG_RINGS),
    )
    exposure, gains = renderer.meter(scene)
    frame = renderer.render(scene, exposure=exposure, colour_gains=gains)

    sheet = number_dots(dots_in(frame, CameraModel.as_drawn(300, 62.25)))
    misses_px = optics.project(np.pad(sheet.dots_mm, ((0, 0), (0, 1)))) - sheet.dots_px
    assert len(misses_px) >= 44
    assert np.median(abs(misses_px)) < 0.1
    assert find_flag(frame).centre_px == pytest.approx(optics.project(at_mm)[0], abs=0.2)
    assert find_flag(renderer.render(A4_SHEET)) is None


def dots_seen_by(optics, hidden=()):
    dots_px = optics.project(np.pad(np.delete(dot_places_mm(), hidden, axis=0), ((0, 0), (0, 1))))
    return dots_px[np.all((dots_px >= 0) & (dots_px < optics.size_px), axis=1)]


def test_the_sheet_places_a_camera_that_is_turned_and_tilted_any_way_to_within_half_a_turn():
    rng = np.random.default_rng(0)
    for _ in range(100):
        at_mm = tilted_position_mm(
            (0, 0), rng.uniform(330, 400), rng.uniform(0, 25), rng.uniform(0, 7)
        )
        optics = Optics(at_mm, roll_deg=rng.uniform(0, 360))
        sheet = number_dots(dots_seen_by(optics, hidden=rng.integers(48, size=6)))
        camera = CameraModel((0, 0, 300), optics.focal_px).posed_by(sheet.dots_mm, sheet.dots_px)
        misses_mm = [math.dist(c.position_mm, at_mm) for c in (camera, camera.half_turned())]
        assert min(misses_mm) < 0.01


def test_stray_marks_among_the_dots_are_left_out():
    rng, dots_px = np.random.default_rng(0), dots_seen_by(Optics())
    for _ in range(30):
        cells = rng.choice([18, 19, 20, 21, 26, 27], 3, replace=False)  # around the middle
        strays_px = dots_px[cells] + rng.uniform(18, 38, (3, 2))
        sheet = number_dots(np.vstack([strays_px, dots_px]))
        assert sorted(sheet.dots_px.tolist()) == sorted(dots_px.tolist())


@pytest.mark.parametrize("x_mm", [-144, 144])
def test_marks_in_line_beside_the_sheet_do_not_shift_it(x_mm):
    dots_px = dots_seen_by(Optics())
    marks_px = Optics().project([(x_mm, 16, 0), (x_mm, -16, 0)])
    sheet = number_dots(np.vstack([marks_px, dots_px]))
    assert sorted(sheet.dots_px.tolist()) == sorted(dots_px.tolist())


def test_a_sheet_that_is_cut_off_is_told_from_one_that_is_missing():
    with pytest.raises(CalibrationError, match="Raise the camera"):
        number_dots(dots_seen_by(Optics((0, 0, 220), roll_deg=90)))
    with pytest.raises(CalibrationError, match="ttt-pi print"):
        number_dots(np.random.default_rng(0).uniform(0, 480, (40, 2)))


@pytest.mark.parametrize("roll_deg", [8, 95, 172, 265])
def test_cell_1_is_at_the_arms_left_however_the_camera_is_turned(roll_deg):
    optics, centres_mm = Optics(roll_deg=roll_deg), np.array(Layout().cell_centres())
    centres_px = optics.project(np.pad(centres_mm, ((0, 0), (0, 1))))
    camera = CameraModel((0, 0, 300), optics.focal_px).posed_by(centres_mm, centres_px)
    rows = np.argsort(centres_px[:, 1]).reshape(3, 3)
    as_pictured = [cell for row in rows for cell in row[np.argsort(centres_px[row, 0])]]
    reading = Reading(
        Status.OK,
        cells="".join("BW......."[cell] for cell in as_pictured),
        centres_px=tuple(map(tuple, centres_px[as_pictured])),
        pieces=(Piece(Colour.WHITE, (0, 0), 20, as_pictured.index(1)),),
    )
    turned = upright(Sight(reading, settled=True), camera).reading
    assert (turned.cells, turned.pieces[0].cell) == ("BW.......", 1)
    assert np.array(turned.centres_px) == pytest.approx(centres_px)


@pytest.mark.parametrize("at_mm", [(0, 0), (96, 64), (-96, -64)])
def test_a_shiny_piece_is_located_by_a_camera_tilted_25_degrees(at_mm):
    optics = Optics(tilted_position_mm((0, 0), 300, 25, 1.0))
    renderer = Renderer(optics, random_room(np.random.default_rng(2)), seed=2)
    scene = replace(A4_SHEET, discs=(Disc(at_mm, BLACK, gloss=1.0),))
    exposure, gains = renderer.meter(scene)
    frame = renderer.render(scene, exposure=exposure, colour_gains=gains)
    camera = CameraModel((0, 0, 300), optics.focal_px).posed_by(
        dot_places_mm(), dots_seen_by(optics)
    )
    (at_px,) = find_test_pieces(frame, camera, Layout())
    assert camera.to_table(at_px, 4) == pytest.approx(at_mm, abs=0.3)


@pytest.mark.parametrize("at_mm", [(228, 128), (-204, -128), (0, 0)])
def test_a_stone_on_the_large_sheet_is_located_whatever_shows_of_its_wall(at_mm):
    renderer = Renderer(Optics((0, 0, 540)), random_room(np.random.default_rng(2)), seed=2)
    scene = replace(joined_sheet(None), discs=(Disc(at_mm, BLACK, diameter_mm=18),))
    exposure, gains = renderer.meter(scene)
    frame = renderer.render(scene, exposure=exposure, colour_gains=gains)
    camera = CameraModel((0, 0, 540), Optics.focal_px)
    assert len(read_sheet(frame, camera, scale=2).dots_mm) == 48
    (at_px,) = find_test_pieces(frame, camera, Layout(piece_diameter_mm=18), scale=2)
    assert camera.to_table(at_px, 4) == pytest.approx(at_mm, abs=0.25)


@pytest.mark.parametrize("aside_deg", [0, 30, 45, 52])
def test_the_flag_is_found_from_well_aside_and_has_the_size_that_the_model_gives(aside_deg):
    optics, at_mm = Optics(tilted_position_mm((0, 0), 220, aside_deg, 1.0)), (0.0, 0.0, 0.0)
    renderer = Renderer(optics, random_room(np.random.default_rng(1)), 0)
    scene = Scene(prints=tuple(Print(at_mm, *ring) for ring in FLAG_RINGS))
    exposure, gains = renderer.meter(scene)
    flag = find_flag(renderer.render(scene, exposure=exposure, colour_gains=gains))
    angles = np.linspace(0, 2 * np.pi, 360, endpoint=False)
    ring_px = optics.project(9 * np.c_[np.cos(angles), np.sin(angles), 0 * angles])
    assert flag.centre_px == pytest.approx(optics.project(at_mm)[0], abs=0.4)
    area_px = cv2.contourArea(ring_px.astype(np.float32))
    assert flag.radius_px == pytest.approx(np.sqrt(area_px / np.pi), rel=0.005)


@pytest.mark.parametrize("quarter_turns", range(4))
def test_a_flag_that_the_pictures_edge_cuts_is_found_by_its_other_half(quarter_turns):
    radii = np.hypot(*(np.indices((160, 160)) - np.reshape((70, 150), (2, 1, 1)))) / 2
    levels = np.select([radii < mm for mm in (2.5, 7, 11, 14)], [35, 200, 35, 200], 110)
    radii, levels = np.rot90(radii, quarter_turns), np.rot90(levels, quarter_turns)
    frame = cv2.cvtColor(cv2.GaussianBlur(levels.astype(np.uint8), (0, 0), 1), cv2.COLOR_GRAY2BGR)
    assert find_flag(frame) is None
    assert find_cut_flag(frame).centre_px == pytest.approx(np.argwhere(radii == 0)[0, ::-1], abs=1)
    assert find_cut_flag(np.where(radii[..., None] < 6, frame, np.uint8(200))) is None, (
        "a dot alone"
    )


def test_a_small_blurred_flag_is_found_against_a_dark_table():
    radii = np.hypot(*(np.indices((480, 480)) - 239.5)) / 8 / 1.2
    levels = np.select([radii < mm for mm in (2.5, 7, 11, 14)], [35, 145, 35, 145], 68)
    frame = cv2.resize(levels.astype(np.uint8), (60, 60), interpolation=cv2.INTER_AREA)
    flag = find_flag(cv2.cvtColor(cv2.GaussianBlur(frame, (0, 0), 1.3), cv2.COLOR_GRAY2BGR))
    assert (*flag.centre_px, flag.radius_px) == pytest.approx((29.5, 29.5, 10.8), abs=0.2)
