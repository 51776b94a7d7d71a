"""systemd/config.toml shows every setting with its default."""

import re
import tomllib
from pathlib import Path

from ttt_pi.config import Config, load_config
from ttt_pi.config.arm import ClawSettings

SHIPPED = Path(__file__).parents[2] / "systemd" / "config.toml"
UNCOMMENTED = re.sub(r"^#(?=\w+ = )", "", SHIPPED.read_text(), flags=re.MULTILINE)


def keys(table):
    return {
        name: keys(value) if value and isinstance(value, dict) else None
        for name, value in table.items()
    }


def test_as_shipped_it_changes_nothing():
    assert load_config(SHIPPED) == Config()


def test_it_shows_every_setting():
    assert keys(tomllib.loads(UNCOMMENTED)) == keys(Config().model_dump())


def test_each_value_shown_is_the_default(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", "/var/lib/ttt-pi")
    (tmp_path / "config.toml").write_text(UNCOMMENTED)
    default = Config()
    expected = default.model_dump()
    expected["arm"] |= {
        "base_distance_mm": default.arm.design.base_distance_mm,
        "links_mm": default.arm.design.kinematics.links_mm,
        "joint_limits": tuple(joint.limits for joint in default.design.joints),
        "pulse_range_us": default.design.pulse_range_us,
        "servo_travel_deg": tuple(joint.servo_travel_deg for joint in default.design.joints),
        "hold": default.design.held_us,
        "claw": ClawSettings().model_dump(),
        "channels": default.arm.servo_channels,
        "pwm_hz": default.design.pwm_hz,
        "marker_scale": default.design.marker_scale,
    }
    expected["camera"] |= {"height_mm": default.camera_height_mm}
    expected["gomoku"] |= {"size": 7, "pitch_mm": default.arm.design.stone_pitch_mm}
    expected["xiangqi"] |= {"row_pitch_mm": default.xiangqi.pitch_mm}
    assert load_config(tmp_path / "config.toml").model_dump() == expected
