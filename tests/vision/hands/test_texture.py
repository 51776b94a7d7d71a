"""Things of the table's very colour, and shadows that look like things."""

import cv2
import numpy as np
import pytest

from tests.vision.hands.test_reach import Desk
from ttt_pi.sim.picture.optics import Optics
from ttt_pi.vision.hands.departure import has_left
from ttt_pi.vision.hands.intruders import Background
from ttt_pi.vision.hands.reach import ClearTable, compare
from ttt_pi.vision.hands.texture import compare_texture
from ttt_pi.vision.reading import Reading, Status

SHAPE, WALNUT = (120, 160), np.float32([60, 85, 120])
FOREARM, WITHIN = np.s_[70:, 65:95], np.s_[78:, 73:87]


def picture(grain, seed, *, is_covered=False, shade=1.0):
    levels = 1 + grain * np.random.default_rng(0).normal(size=SHAPE)
    light = np.ones(SHAPE)
    light[FOREARM] = shade
    if is_covered:
        levels[FOREARM] = 1
    noise = np.random.default_rng(seed).normal(0, 0.5, (*SHAPE, 3))
    levels *= cv2.blur(light, (7, 7))
    return (levels[..., None] * WALNUT + noise).astype(np.float32)


def texture_of(grain, **change):
    return compare_texture(picture(grain, 1, **change), picture(grain, 2), np.ones(SHAPE, bool))


def test_a_shadow_keeps_the_texture_and_a_thing_hides_it():
    shaded, covered = texture_of(0.01, shade=0.7), texture_of(0.01, is_covered=True)
    assert shaded.shows[WITHIN].mean() > 0.8
    assert not shaded.hidden.any()
    assert not covered.shows[WITHIN].any()
    assert covered.hidden[WITHIN].mean() > 0.8


def test_a_plain_table_neither_excuses_nor_accuses():
    found = texture_of(0, shade=0.7)
    assert not found.shows.any()
    assert not found.hidden.any()


@pytest.mark.parametrize(("change", "is_hand"), [("is_covered", True), ("shade", False)])
def test_the_still_check_goes_by_it(change, is_hand):
    now, zones = picture(0.01, 1, **{change: 0.7}), Desk(optics=Optics()).zones
    assert compare(now, ClearTable(picture(0.01, 2)), zones, False).hands.any() == is_hand


def test_a_hand_that_hides_more_edges_than_it_has_is_not_a_thing_that_has_left():
    forearm = np.zeros(SHAPE, bool)
    forearm[FOREARM] = True
    bare, hand = np.log(picture(0, 1)), np.log(picture(0, 2)) + 0.5 * forearm[..., None]
    lost_edges = -np.ones(SHAPE)  # as when a cable lay along each side of it
    assert not has_left(forearm, lost_edges, hand, bare, np.ones(SHAPE, bool))
    assert has_left(forearm, lost_edges, bare, hand, np.ones(SHAPE, bool))


@pytest.mark.parametrize("depth", [0.05, 0.1, 0.2])
def test_the_edge_of_the_arms_shadow_on_paper_is_no_texture_that_a_hand_hides(depth):
    now, clear = picture(0.01, 1), picture(0.01, 2)
    paper, shadow = np.s_[20:70, :70], np.s_[36:44, :36]
    now[paper], clear[paper] = picture(0, 1)[paper], picture(0, 2)[paper]
    clear[shadow] *= 1 - depth  # the limp arm has wandered since
    assert not compare(now, ClearTable(clear), Desk(optics=Optics()).zones, False).hands.any()


@pytest.mark.parametrize(("blur_px", "is_covered"), [(1.5, False), (0.3, True)])
def test_a_dark_band_is_a_finger_only_if_it_is_more_than_a_shadow(blur_px, is_covered):
    band, light, now = np.s_[72:, 76:84], np.ones(SHAPE, np.float32), picture(0.02, 1)
    light[band] = 0.6
    if is_covered:
        now[band] = WALNUT
    now *= cv2.GaussianBlur(light, (0, 0), blur_px)[..., None]
    background, unread = Background(), Reading(Status.NO_BOARD)
    background.intruders(picture(0.02, 2), 2, None, unread)
    assert bool(background.intruders(now, 2, None, unread)) == is_covered
