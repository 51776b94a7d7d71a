import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.release.compare import lost_values
from ttt_pi.calibration.camera import CameraModel
from ttt_pi.calibration.record import Calibration, CalibrationStore, Check
from ttt_pi.errors import InputError, StorageError
from ttt_pi.motion.design import EEZY_MK2, SCARA
from ttt_pi.motion.model import Ringing, ServoFit

CAMERA = CameraModel.as_drawn(300, 62.25)
DRAWN = Calibration.as_drawn(SCARA, CAMERA)
FIRST = replace(DRAWN, flag_scatter_mm=0.2, checks=(Check((1, 2), (0.1, 0.2)),), passed=True)
SECOND = replace(FIRST, flag_scatter_mm=0.3)


@pytest.fixture
def store(tmp_path):
    store = CalibrationStore(tmp_path)
    store.save(FIRST)
    store.save(SECOND)
    return store


def test_a_version_1_file_opens_whole(tmp_path):
    store = CalibrationStore(tmp_path)
    original = Path(__file__).with_name("version_1.json").read_text()
    store.path.write_text(original)
    store.save(store.load(DRAWN))
    saved = json.loads(store.path.read_text())
    assert lost_values(json.loads(original) | {"version": 4}, saved) == []
    assert store.load(DRAWN).arm.centring == store.load(DRAWN).arm.release_s == 0


def test_what_was_measured_directly_is_kept(store):
    servos = (ServoFit(least_ticks=180.5), *DRAWN.arm.servos[1:])
    measured = {"servos": servos, "outline_mm": 48.0, "ringing": Ringing((4.0, 5.5), 0.1)}
    store.save(saved := replace(FIRST, arm=replace(FIRST.arm, **measured)))
    assert store.load(DRAWN) == saved


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:100],
        lambda text: "",
        lambda text: "[]",
        lambda text: text.replace('"gain": 1.0', '"gain": NaN'),
        lambda text: text.replace('"gain": 1.0', '"gain": 0'),
        lambda text: text.replace('"direction": 1', '"direction": 7'),
    ],
)
def test_a_damaged_file_is_set_aside_and_the_backup_used(store, damage):
    damaged = damage(store.path.read_text())
    store.path.write_text(damaged)
    with pytest.raises(InputError, match="is damaged"):
        store.load(DRAWN)
    assert store.recover(DRAWN) == FIRST
    assert store.path.with_name("calibration.json.damaged-1").read_text() == damaged


def test_a_newer_version_or_another_arm_is_refused_and_left_alone(store):
    with pytest.raises(InputError, match="made for another arm"):
        store.load(Calibration.as_drawn(EEZY_MK2, CAMERA))
    store.path.write_text('{"version": 5}')
    with pytest.raises(InputError, match="upgrade ttt-pi"):
        store.load(DRAWN)
    store.recover(DRAWN)
    assert store.path.read_text() == '{"version": 5}'


def test_a_save_that_fails_leaves_the_old_file(store, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(StorageError, match=r"(?i)no space left"):
        store.save(DRAWN)
    assert store.load(DRAWN) == SECOND
