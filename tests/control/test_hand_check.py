"""The check for a hand before the arm starts, on still pictures of a simulated rig."""

from benchmarks.sections.resting_hands import try_rig
from ttt_pi.sim.clock import simulate
from ttt_pi.sim.rig.whole import RigSpec


def test_a_dark_hand_is_not_taken_for_the_shadow_of_a_halted_arm():
    outcomes = simulate(try_rig(RigSpec(77, 5, arm="eezy-mk2")))
    assert [is_missed for case, is_missed in outcomes if case == "halted_hand"] == [False] * 4
