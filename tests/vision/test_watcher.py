from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.vision.sequences import SPARES, Bench, false_alarms, sees_a_hand_beside_the_board
from ttt_pi.sim.picture.room import TABLES, Room
from ttt_pi.sim.picture.scene import BLACK, SKINS, Board, Hand, Print, Scene
from ttt_pi.vision.reading import Status
from ttt_pi.vision.watcher import Watcher


@pytest.fixture
def watcher():
    return Watcher()


def with_hand(table, tip_mm, **looks):
    return table.but(scene=Scene(hands=(Hand((*tip_mm, 8), -75, **looks),)))


def test_settles_on_the_second_frame_and_again_after_an_interruption(table, watcher):
    assert [watcher.see(table.photo(seed)).settled for seed in range(3)] == [False, True, True]
    watcher.interrupt()
    assert [watcher.see(table.photo(seed)).settled for seed in range(2)] == [False, True]


@pytest.mark.parametrize(
    "changes",
    [{"cells": "BBW.B...W"}, {"offset_mm": (2.0, 0.0)}, {"board": Board(centre_mm=(2, 0))}],
    ids=["new piece", "nudged pieces", "shifted board"],
)
def test_a_change_is_read_at_once_and_settles_a_frame_later(table, watcher, changes):
    watcher.see(table.photo())
    table = table.but(**changes)
    first, second = (watcher.see(table.photo(seed)) for seed in (1, 2))
    assert (first.settled, second.settled) == (False, True)
    found_px = np.array([piece.centre_px for piece in first.reading.pieces])
    assert found_px == pytest.approx(table.tops_px(table.pieces()), abs=0.5)


def test_a_hand_moving_near_the_board_is_not_settled(table, watcher):
    sights = [watcher.see(with_hand(table, (0, y)).photo()) for y in (-70, -60, -60)]
    assert [sight.reading.status for sight in sights] == [Status.OK] * 3
    assert [sight.settled for sight in sights] == [False, False, True]


@pytest.mark.parametrize("step_deg", [12, -15])
def test_cell_1_stays_cell_1_while_a_hand_turns_the_board(table, watcher, step_deg):
    watcher.see(table.photo())
    for step in range(1, 8):
        turning = watcher.see(with_hand(table.turned(step * step_deg), (10, -35)).photo())
        assert turning.reading.status is Status.OBSTRUCTED
    sight = watcher.see(table.turned(7 * step_deg).photo())
    assert sight.reading.cells == table.cells
    assert sight.reading.angle_deg == pytest.approx(7 * step_deg, abs=0.3)
    assert not sight.turn_assumed


def test_a_shaking_camera_is_followed_without_drift(table, watcher):
    frame = table.photo()
    watcher.see(frame)
    for step in range(1, 9):
        motion = cv2.getRotationMatrix2D((300, 200), 0.4 * step, 1)
        shaken = cv2.warpAffine(frame, motion, (640, 480), borderMode=cv2.BORDER_REPLICATE)
        reading = watcher.see(shaken).reading
        true_px = cv2.transform(table.centres_px()[None], motion)[0]
        assert reading.cells == table.cells
        assert np.abs(reading.centres_px - true_px).max() < 0.4


def test_a_move_is_read_as_soon_as_the_moving_hand_is_off_the_board(table, watcher):
    watcher.see(table.photo())
    for y_mm in (0, -10, -20):
        reading = watcher.see(with_hand(table, (0, y_mm)).photo()).reading
        assert reading.status is Status.OBSTRUCTED
        assert "8" in reading.reason
    played = table.but(cells="B.W.B..WW")
    assert watcher.see(with_hand(played, (0, -65)).photo()).reading.cells == played.cells


def test_an_unseen_turn_near_45_degrees_is_an_assumption_that_can_be_flipped(table, watcher):
    watcher.see(table.photo())
    watcher.interrupt()
    frame = table.turned(47).photo()
    guess = watcher.see(frame)
    assert guess.turn_assumed
    assert guess.reading.angle_deg == pytest.approx(-43, abs=0.3)
    watcher.flip()
    flipped = watcher.see(frame)
    assert flipped.reading.angle_deg == pytest.approx(47, abs=0.3)
    assert (flipped.reading.cells, flipped.turn_assumed) == (table.cells, True)
    watcher.accept_turn()
    assert not watcher.see(frame).turn_assumed


def test_a_board_moved_by_a_whole_cell_is_found_again(table, watcher):
    table = table.but(extras=())
    watcher.see(table.photo())
    table = table.but(board=Board(centre_mm=(32, 0)))
    sights = [watcher.see(table.photo(seed)) for seed in range(3)]
    assert {sight.reading.cells for sight in sights} <= {"", table.cells}
    assert sights[-1].settled


def test_a_still_hand_stays_an_intruder_even_on_wood_of_its_own_hue(table, watcher):
    table = table.but(room=Room(table=TABLES["pine"]))
    watcher.see(table.photo())
    reaching = with_hand(table, (0, -62), skin=(0.21, 0.37, 0.51))
    finger_px = tuple(table.optics.project([(8, -92, 16)])[0])
    for seed in range(4):
        outlines = watcher.see(reaching.photo(seed)).intruders_px
        assert any(cv2.pointPolygonTest(np.float32(o), finger_px, True) > -8 for o in outlines)
    assert watcher.see(table.photo()).intruders_px == ()


def test_a_hand_in_the_first_frame_leaves_no_ghost(table, watcher):
    watcher.see(with_hand(table, (0, -62)).photo())
    assert watcher.see(table.photo()).intruders_px == ()


def test_clutter_that_a_knock_has_shifted_is_no_intruder_though_the_board_did_not_show_it(
    table, watcher
):
    for y_mm in (-85, -85, -93):
        prints = tuple(Print((x_mm, y_mm, 0), 16, BLACK) for x_mm in range(-60, 61, 12))
        sight = watcher.see(table.but(scene=Scene(prints=prints)).photo())
    assert sight.intruders_px == ()


def test_what_was_hidden_for_a_while_is_no_intruder_when_it_shows_again(table, watcher):
    marked = table.but(scene=Scene(prints=(Print((0, -85, 0), 40, BLACK),)))
    for seed, moment in enumerate([marked, table, table.but(cells="B"), table]):
        assert watcher.see(moment.photo(seed)).intruders_px == ()
    assert watcher.see(marked.photo()).intruders_px == ()
    assert watcher.see(with_hand(table, (0, -62)).photo()).intruders_px


@pytest.mark.parametrize("seed", range(3))
def test_hands_and_only_hands_are_intruders_in_any_room(seed):
    assert sees_a_hand_beside_the_board(seed)
    assert false_alarms(seed) == []


def test_asks_for_metering_once_when_the_light_changes(table, watcher):
    dimmed = table.but(room=replace(table.room, brightness=0.5))
    frames = (table, table, dimmed, dimmed.but(exposure=2), dimmed.but(exposure=2))
    asked = [watcher.see(frame.photo()).needs_metering for frame in frames]
    assert asked == [False, False, True, False, False]


def test_asks_for_metering_while_clipped_even_if_the_board_can_be_read(table, watcher):
    sights = [watcher.see(table.but(exposure=4).photo(seed)) for seed in range(3)]
    assert [(s.reading.cells, s.needs_metering) for s in sights] == [(table.cells, True)] * 3


def test_starts_afresh_when_the_frame_size_changes(table, watcher):
    watcher.see(table.photo())
    assert watcher.see(cv2.resize(table.photo(), (480, 360))).reading.cells == table.cells


def test_a_hand_that_hides_more_edges_than_it_has_is_an_intruder():
    bench = Bench(191)
    for count in range(5):
        bench.see(discs=SPARES[count % 2 :])
    assert bench.see(hands=(Hand((-81, 27, 8), -80, SKINS[2]),)).intruders_px


def beside_a_small_grid(frame):
    """A scrap of ruled paper in the corner, with a third of the board's pitch."""
    frame = cv2.rectangle(frame.copy(), (10, 370), (110, 470), (200, 200, 200), cv2.FILLED)
    for at in range(0, 61, 20):
        cv2.line(frame, (30 + at, 390), (30 + at, 450), (60, 60, 60), 2)
        cv2.line(frame, (30, 390 + at), (90, 390 + at), (60, 60, 60), 2)
    return frame


def test_ruled_paper_is_not_taken_for_the_board_while_that_is_hidden(table, watcher):
    shown, hidden = (beside_a_small_grid(t.photo()) for t in (table, table.but(board=None)))
    readings = [
        watcher.see(frame).reading for frame in (shown, hidden, hidden, hidden, shown, shown)
    ]
    assert [reading.status for reading in readings[1:4]] == [Status.NO_BOARD] * 3
    assert readings[-1].cells == table.cells


def test_an_empty_grid_is_let_go_when_a_board_with_pieces_shows(table, watcher):
    shown, hidden = (beside_a_small_grid(t.photo()) for t in (table, table.but(board=None)))
    assert watcher.see(hidden).reading.cells == "." * 9
    sights = [watcher.see(shown) for _ in range(3)]
    assert {sight.reading.cells for sight in sights if sight.settled} == {table.cells}


def test_the_table_is_as_it_lies_when_a_board_is_first_read(table, watcher):
    watcher.see(table.but(board=None).photo())
    for seed in range(2):
        assert watcher.see(with_hand(table, (0, 0)).photo(seed)).reading.status is Status.OBSTRUCTED
    marked = table.but(scene=Scene(prints=(Print((0, 85, 0), 40, BLACK),)))
    assert watcher.see(marked.photo()).intruders_px == ()
