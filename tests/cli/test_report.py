import zipfile

import numpy as np
import pytest

from tests.support.rigs import bench
from ttt_pi.control.statechart import recorder
from ttt_pi.control.statechart.runner import Step
from ttt_pi.sim.clock import simulate


def test_a_report_holds_the_trouble_and_replays_through_the_chart(ttt_pi, tmp_path):
    async def press_go_without_moving():
        async with bench(state_directory=tmp_path / "state") as b:
            await b.person.select_mode("white")
            await b.go()
            assert await b.go() == "ask"

    simulate(press_go_without_moving())
    config, report = tmp_path / "config.toml", tmp_path / "report.zip"
    config.write_text("state_directory = 'state'")
    assert ttt_pi("report", "--config", config, "-o", report).status == 0
    with zipfile.ZipFile(report) as archive:
        assert {"config.json", "versions.txt", "frame-00000001.jpg"} <= set(archive.namelist())
    replayed = ttt_pi("report", "--replay", report)
    assert (replayed.status, replayed.out.splitlines()[-1]) == (
        0,
        "reply_look --seen [is_unchanged]--> ask",
    )

    log = tmp_path / "state" / "recorder" / "events.jsonl"
    log.write_text(log.read_text().replace('"after": "ask"', '"after": "move"') + '\n{"torn')
    replayed = ttt_pi("report", "--replay", log)
    assert replayed.status == 1
    assert "DIFFERS" in replayed.out
    assert ttt_pi("report", "--replay", config).status == 2


@pytest.mark.simulated
async def test_the_recorder_stays_within_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "LOG_BYTES", 1000)
    black_box = recorder.Recorder(tmp_path)
    for _ in range(60):
        black_box.record(Step("idle", "go", {}, "park"), "", np.zeros((8, 8, 3), np.uint8))
    await black_box.aclose()
    frames = sorted(path.name for path in tmp_path.glob("recorder/*.jpg"))
    assert (len(frames), frames[-1]) == (recorder.KEPT_FRAMES, "frame-00000060.jpg")
    assert sum(path.stat().st_size for path in tmp_path.glob("recorder/*.jsonl")) < 2500
