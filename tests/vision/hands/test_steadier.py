import cv2
import numpy as np
import pytest

from ttt_pi.vision.hands.steadier import Steadier

EVERYWHERE = np.ones((120, 170), bool)


def dotted_sheet(pitch_px, flicker_phase, knock_px=0):
    paper = np.full((120, 170, 3), 50, np.float32)
    paper[20:105, 25:145] = 180
    paper[30:100:pitch_px, 38:135:pitch_px] = 0
    bands = 1 + 0.1 * np.sin(np.arange(120, dtype=np.float32) / 6 + flicker_phase)
    return cv2.GaussianBlur(np.roll(paper, knock_px, axis=0), (3, 3), 0) * bands[:, None, None]


@pytest.mark.parametrize("pitch_px", [6, 10, 13])
def test_the_bands_of_a_flickering_lamp_are_no_knock(pitch_px):
    steadier = Steadier(dotted_sheet(pitch_px, 0), EVERYWHERE)
    for phase in range(6):
        picture = dotted_sheet(pitch_px, phase)
        assert np.array_equal(steadier.steadied(picture), picture)


def test_a_knock_is_taken_out_under_a_flickering_lamp():
    steadier = Steadier(dotted_sheet(13, 0), EVERYWHERE)
    for phase in range(6):
        steadied = steadier.steadied(dotted_sheet(13, phase, knock_px=2))
        assert np.abs(steadied - dotted_sheet(13, phase + 1 / 3)).mean() < 1


def test_a_turn_about_the_board_is_taken_out_though_it_hardly_moves_the_board():
    table = np.full((120, 160, 3), 90, np.float32)
    table[48:73:8, 68:93:8] = 250
    table[:, [12, 148]] = table[[20, 100], 20] = table[[20, 100], 140] = 250
    table = cv2.GaussianBlur(table, (5, 5), 0)
    turn = cv2.getRotationMatrix2D((80, 60), 1.5, 1)
    turned = cv2.warpAffine(table, turn, (160, 120), borderMode=cv2.BORDER_REPLICATE)
    steadied = Steadier(table, EVERYWHERE[:, :160].copy()).steadied(turned)
    assert np.abs(steadied - table).mean() < np.abs(turned - table).mean() / 3


def test_an_arm_that_fills_the_picture_and_moves_is_no_knock():
    arm = np.kron(np.random.default_rng(0).choice([0, 255], (10, 14, 1)), np.ones((6, 6, 3)))
    before, after, is_table = dotted_sheet(13, 0), dotted_sheet(13, 0), EVERYWHERE.copy()
    before[10:70, 40:124] = after[10:70, 43:127] = arm
    assert not np.array_equal(Steadier(before, is_table).steadied(after), after)
    is_table[5:75, 35:130] = False
    assert np.array_equal(Steadier(before, is_table).steadied(after), after)
