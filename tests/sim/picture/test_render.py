from dataclasses import replace

import numpy as np
import pytest

from ttt_pi.sim.picture.optics import Optics, random_optics
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import Room, random_room
from ttt_pi.sim.picture.scene import (
    BLACK,
    WHITE,
    Block,
    Board,
    Disc,
    Hand,
    Limb,
    Print,
    Scene,
    Sheet,
)

PLAIN = Room(noise=0.0, grain=0.0, falloff=0.0, vignetting=0.0, shadow_depth=0.0)
SHEET = Sheet((0, 0), (400, 300))


def grey_at(frame, optics, point_mm):
    x, y = np.rint(optics.project([point_mm])[0]).astype(int)
    return frame[y, x].mean()


def test_the_default_camera_is_true_to_the_drawing():
    seen = Optics().project([(0, 0, 0), (30, 0, 0), (0, 30, 0), (30, 0, 150)])
    assert seen == pytest.approx(
        np.array([(319.5, 239.5), (372.5, 239.5), (319.5, 186.5), (425.5, 239.5)])
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("centre_mm", [(0, 0, 0), (101.3, -58.2, 0), (-60.7, 41.1, 55)])
def test_a_print_appears_where_the_lens_projects_it(seed, centre_mm):
    optics = random_optics(np.random.default_rng(seed))
    renderer = Renderer(optics, PLAIN, seed)
    blank = renderer.render(Scene(sheet=SHEET)).astype(float) ** 2
    dotted = renderer.render(Scene(sheet=SHEET, prints=(Print(centre_mm, 4, BLACK),)))
    ink = (blank - dotted.astype(float) ** 2).sum(axis=2)
    rows, columns = np.indices(ink.shape)
    centroid = np.array([(ink * columns).sum(), (ink * rows).sum()]) / ink.sum()
    assert centroid == pytest.approx(optics.project([centre_mm])[0], abs=0.03)


def test_higher_things_hide_lower_ones():
    arm = Limb((-50, 0, 40), (50, 0, 40), 30, BLACK)
    scene = Scene(
        discs=(Disc((0, 0), WHITE),), limbs=(arm,), prints=(Print((30, 0, 41), 9, WHITE),)
    )
    frame = Renderer(Optics(), PLAIN, 0).render(scene)
    assert grey_at(frame, Optics(), (0, 0, 4)) < 60
    assert grey_at(frame, Optics(), (30, 0, 41)) > 190


def test_shadows_fall_away_from_the_lamp():
    room = replace(PLAIN, shadow_depth=0.5, light_from_deg=0, light_elevation_deg=45)
    frame = Renderer(Optics(), room, 0).render(Scene(sheet=SHEET, discs=(Disc((0, 0), BLACK),)))
    assert grey_at(frame, Optics(), (-13, 0, 0)) < 0.8 * grey_at(frame, Optics(), (13, 0, 0))


def test_exposure_makes_up_for_dim_light():
    scene = Scene(board=Board())
    renderer = Renderer(Optics(), PLAIN, 0)
    bright, (exposure, _) = renderer.render(scene), renderer.meter(scene)
    renderer.room = replace(PLAIN, brightness=0.25)
    assert renderer.render(scene).mean() == pytest.approx(bright.mean() / 2, rel=0.02)
    assert renderer.meter(scene)[0] == pytest.approx(4 * exposure)
    assert np.abs(renderer.render(scene, exposure=4).astype(int) - bright).max() <= 1


def test_what_moves_while_the_shutter_is_open_is_smeared():
    now, earlier = (Scene(sheet=SHEET, discs=(Disc((x, 0), BLACK),)) for x in (0, 10))
    frame = Renderer(Optics(), PLAIN, 0).render(now, earlier=earlier)
    greys = [grey_at(frame, Optics(), (x, 0, 4)) for x in (5, -3, -9, -15)]
    assert np.diff(greys).min() > 20


def test_a_seed_fixes_the_frames_but_each_has_fresh_noise():
    scene = Scene(board=Board(), hands=(Hand((0, 0, 10), -90),))
    room = random_room(np.random.default_rng(3))
    first, second = Renderer(Optics(), room, 7), Renderer(Optics(), room, 7)
    frame = first.render(scene)
    assert np.array_equal(frame, second.render(scene))
    assert not np.array_equal(frame, first.render(scene))


def test_cached_layers_leave_no_trace_of_earlier_scenes():
    scene = Scene(board=Board(), discs=(Disc((0, 0), WHITE),))
    used = Renderer(Optics(), PLAIN, 0)
    used.render(replace(scene, board=Board(angle_deg=20)))
    used.render(replace(scene, hands=(Hand((0, 0, 10), 0),)))
    assert np.array_equal(used.render(scene), Renderer(Optics(), PLAIN, 0).render(scene))


def test_a_board_for_stones_has_lines_through_its_points_and_trays_under_its_spares():
    board = Board(
        rows=9,
        columns=9,
        pitch_mm=20,
        line_mm=1.5,
        margin_mm=14,
        on_crossings=True,
        star_points=True,
    )
    tray = Sheet((130, 0), (40, 100), colour=(0.6, 0.05, 0.05))
    scene = Scene(board, trays=(tray,), discs=(Disc((130, 30), WHITE),))
    frame = Renderer(Optics(), Room(noise=0), 0).render(scene)
    spots = [(80, 10), (90, 10), (41.5, 41.5), (21.5, 21.5), (130, 0), (130, 30)]
    x, y = Optics().project([(*spot, 0) for spot in spots]).round().astype(int).T
    outer_line, margin, star, no_star, on_tray, spare = frame[y, x, 2]
    assert max(outer_line, star, on_tray) < 0.75 * min(margin, no_star, spare)


def test_a_block_shows_the_wall_that_faces_the_camera_and_casts_its_whole_shadow():
    room = replace(PLAIN, shadow_depth=0.5, light_from_deg=90, light_elevation_deg=45)
    block = Block((60, 0, 80), (100, 0, 80), 20, 30, (0.2, 0.2, 0.2))
    frame = Renderer(Optics(), room, 0).render(Scene(sheet=SHEET, limbs=(block,)))
    spots = [(80, 0, 80), (60, 0, 55), (57, 0, 50), (80, -45, 0), (80, -85, 0), (80, -25, 0)]
    top, wall, beside, near_shadow, far_shadow, lit = (grey_at(frame, Optics(), at) for at in spots)
    assert wall < top < near_shadow < 0.85 * lit
    assert far_shadow < 0.85 * lit
    assert beside == pytest.approx(lit, abs=1)


def test_redrawing_only_around_the_arm_leaves_no_seam():
    """A piece that is raised by a hair is drawn with the arm, and a resting one with the table."""
    room = replace(random_room(np.random.default_rng(1)), noise=0.0, blur_px=1.5)
    resting, raised = (
        Renderer(Optics(), room, 0).render(Scene(Board(), discs=(Disc((9, 5), WHITE, 22, 4, z),)))
        for z in (0, 1e-6)
    )
    assert np.abs(resting.astype(int) - raised).max() <= 1


def test_the_grain_stays_on_the_table_when_the_camera_is_knocked():
    renderer, knocked = Renderer(Optics(), Room(noise=0, grain=0.2), 0), Optics(aim_mm=(0, 6))
    places_mm = [(0, y_mm, 0) for y_mm in range(-60, 60)]

    def levels():
        x, y = np.rint(renderer.optics.project(places_mm)).astype(int).T
        return renderer.render(Scene(None))[y, x, 1]

    before = levels()
    renderer.knock(knocked)
    assert np.corrcoef(before, levels())[0, 1] > 0.9
