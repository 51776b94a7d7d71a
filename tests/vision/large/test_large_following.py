import numpy as np
import pytest

from benchmarks.large_boards.scenes import random_rig
from benchmarks.large_boards.sequences import Session, faults_in_a_turn, filling_up
from benchmarks.vision.scoring import Outcome


def test_a_hand_a_move_and_a_push_by_one_line_are_all_followed():
    assert faults_in_a_turn(0) == []


@pytest.mark.parametrize("seed", [12, 17])
def test_a_board_is_followed_until_it_is_full(seed):
    assert set(filling_up(seed)) == {Outcome.RIGHT}


def test_point_one_stays_point_one_past_45_degrees():
    session = Session(random_rig(2, 7, full=0.2))
    cells = session.look().reading.cells
    for _ in range(4):
        session.move_board((0, 0), turn_deg=15)
        sight = session.look(2)
    assert (sight.reading.cells, sight.turn_assumed) == (cells, False)
    assert sight.reading.angle_deg > 50


def test_a_turn_that_was_not_seen_is_assumed_and_can_be_flipped():
    session = Session(random_rig(2, 7, full=0.2))
    session.move_board((0, 0), turn_deg=45 - session.look().reading.angle_deg)
    before = session.look(2)
    assert before.turn_assumed
    session.watcher.flip()
    after = session.look().reading
    square = np.reshape(list(before.reading.cells), (7, 7))
    assert after.cells in ["".join(np.rot90(square, turn).ravel()) for turn in (1, -1)]
    assert after.angle_deg * before.reading.angle_deg < 0
