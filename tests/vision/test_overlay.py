import numpy as np

from benchmarks.large_boards.scenes import random_rig
from ttt_pi.vision.overlay import AMBER, BLUE, GREEN, draw_overlay
from ttt_pi.vision.reading import Reading, Status
from ttt_pi.vision.table import read_table


def has_colour_near(picture, colour, x, y):
    patch = picture[round(y) - 2 : round(y) + 3, round(x) - 2 : round(x) + 3].astype(int)
    return np.abs(patch - colour).max(axis=2).min() < 60


def test_marks_the_grid_and_the_spares_on_a_copy(table):
    frame = table.photo()
    reading = read_table(frame)
    picture = draw_overlay(frame, reading)
    spare = reading.spares[0]
    assert has_colour_near(picture, GREEN, *reading.lines_px[1][1])
    assert has_colour_near(picture, AMBER, spare.centre_px[0] - spare.radius_px, spare.centre_px[1])
    assert np.array_equal(frame, table.photo())


def test_writes_the_reason_for_a_refusal(table):
    one, other = (draw_overlay(table.photo(), Reading(Status.UNSURE, why)) for why in ("a", "b"))
    assert not np.array_equal(one[:30], other[:30])
    assert np.array_equal(one[30:], table.photo()[30:])


def test_a_large_board_shows_the_suggested_move_and_leaves_its_points_unnumbered():
    rig = random_rig(0, 7, full=0.0)
    frame = rig.frame(0)
    reading = read_table(frame, rig.grid)
    picture = draw_overlay(frame, reading, move=10)
    (x, y), other = reading.centres_px[10], reading.centres_px[24]
    assert has_colour_near(picture, BLUE, x + 7, y)
    assert has_colour_near(picture, GREEN, *other)
