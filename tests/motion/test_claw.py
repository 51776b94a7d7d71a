"""The room that a claw needs, and its settings."""

import pytest

from ttt_pi.config import ArmSettings
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import ArmModel
from ttt_pi.motion.planner import Planner
from ttt_pi.motion.reach import out_of_reach, why_unreachable


def planner(layout=None, **settings):
    design = ArmSettings(**{"preset": "mearm", **settings}).design
    return Planner(ArmModel.ideal(design), layout or Layout(), True)


def test_a_neighbour_is_in_the_way_beside_the_fingers_and_not_ahead_of_them():
    assert why_unreachable(planner(), (0, 0), [(0, 0), (0, 24), (32, 0)]) is None
    assert "no room to open its claw at (0, 0)" in why_unreachable(planner(), (0, 0), [(26, 0)])


def test_a_crowded_board_or_a_small_claw_is_named_before_anything_moves():
    assert "no room to open its claw" in out_of_reach(planner(Layout(pitch_mm=25)))[0]
    assert "cannot open its claw, at 24 mm" in out_of_reach(planner(claw={"open_mm": 24}))[0]


def test_any_arm_of_servos_takes_a_claw_on_its_next_channel():
    assert ArmSettings(tool="claw").design.claw.channel == 3
    assert ArmSettings(preset="six-servo", claw={"open_mm": 50}).design.claw.channel == 5
    assert ArmSettings(preset="mearm", tool="magnet").design.claw is None


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"preset": "gantry", "tool": "claw"}, "claw is for arms of servos"),
        ({"claw": {"channel": 7}}, 'set tool = "claw"'),
        ({"preset": "six-servo", "claw": {"channel": 4}}, "cannot have channel 4"),
        ({"tool": "claw", "channels": (0, 1, 15)}, "cannot have channel 16"),
        ({"preset": "mearm", "claw": {"open_us": 1050}}, "at least 100 µs apart"),
        ({"preset": "mearm", "pulse_range_us": (1100, 1900)}, "inside pulse_range_us"),
    ],
)
def test_a_claw_that_cannot_work_is_refused(settings, fix):
    with pytest.raises(ValueError, match=fix):
        ArmSettings(**settings)
