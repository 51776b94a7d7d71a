"""One simulated scene for each kind of picture that has been misread, or refused without need."""

import numpy as np
import pytest

from benchmarks.vision.scenes import random_shot
from benchmarks.vision.scoring import Outcome, score_shot
from ttt_pi.vision.table import read_table

READ = {
    "a small crowded card with no closed cell": 10015,
    "a fit that is a cell out": 10245,
    "gaps between spares that look like more grid": 10544,
    "white pieces crowding white lines": 11997,
    "black on dark green, beside white lines": 10082,
    "white domes lost in noise": 10257,
    "a piece that runs into a table of its colour": 10523,
    "black that glare has greyed": 10997,
    "white on white, shown by a thin shadow": 10370,
    "white on white, over the lines": 10263,
    "white domes on white, among coloured clutter": 11263,
    "more small circles than pieces": 11129,
    "a finger over the edge of a card of its colour": 10516,
    "a dark finger on a black piece": 11378,
    "a pale finger on a white piece": 11120,
    "a fingertip on a corner, the size of a piece": 20005,
    "a shadow on a corner, the size of a piece": 21290,
    "a fingertip that passes for white on brown": 40529,
    "a finger on a piece that hides the border": 41471,
    "a finger over a corner, on a piece": 40733,
    "a fingertip on a black piece, at a bare card's edge": 50032,
    "a finger of the table's hue, round a corner": 40210,
    "squared paper at the edge of the picture": 50048,
    "squared paper beside a covered board": 111218,
    "a row of cells on the grain of the table": 52802,
    "two pieces that hide a whole side of a line": 50395,
    "a faint outer line lost in blur": 50704,
    "a bare edge that shows only against the spares": 116836,
    "white on white, over the border": 117100,
    "white on white in noise, like its neighbours": 50731,
    "black on dark green, filling its cell": 51276,
    "a full board on which no line is unbroken": 51472,
    "a fit that is good, but askew": 53293,
}
NEVER_WRONG = {
    "white on white in heavy noise": 10966,
    "white on white in a soft shadow": 11377,
    "white on white beside a shadow's edge": 11406,
    "white on white beside another, which is over the line": 40327,
    "white on white of another tint": 111130,
    "white on white in a shadow, like one in the light": 101044,
    "white on white that shows only as a gap in two lines": 112559,
    "white on white whose shadow falls on the lines": 132070,
    "a shadow's edge that is a little like the white pieces": 200594,
    "the shadow of a spare, in an empty cell": 50215,
}


def score(seed):
    shot = random_shot(seed)
    return score_shot(shot, read_table(shot.frame))


@pytest.mark.parametrize("seed", READ.values(), ids=READ)
def test_is_read_or_seen_to_be_covered(seed):
    assert score(seed).outcome is Outcome.RIGHT


@pytest.mark.parametrize("seed", NEVER_WRONG.values(), ids=NEVER_WRONG)
def test_what_hardly_shows_is_refused_and_not_misread(seed):
    assert score(seed).outcome is not Outcome.WRONG


@pytest.mark.parametrize("seed", [10903, 10714, 10871])
def test_the_corner_of_squared_paper_or_of_tape_is_not_a_spare(seed):
    assert score(seed).spares_right


@pytest.mark.parametrize("seed", [10041, 10273])
def test_spares_are_placed_well_through_a_wide_lens(seed):
    assert np.max(score(seed).spare_misses_mm) < 0.6
