import asyncio
import json
import re
from contextlib import nullcontext
from dataclasses import replace
from unittest import mock

import pytest

from ttt_pi.app.simulation import config_for, wires_of
from ttt_pi.app.switch_off import switch_off
from ttt_pi.app.user_build import built_from
from ttt_pi.cli.doctor import examine
from ttt_pi.config import Config
from ttt_pi.errors import HardwareError
from ttt_pi.sim.clock import block_on
from ttt_pi.sim.person import Person
from ttt_pi.sim.rig.wear import WearLevel
from ttt_pi.sim.rig.whole import Rig, RigSpec

ORDER = "versions permissions config pins chip camera board reach calibration"


def on_the_loop(job):
    return block_on(lambda: job)


@pytest.fixture
def doctor(tmp_path, capsys):
    async def run(rig, sleep=None, **options):
        def call():
            pause = sleep or (lambda seconds: block_on(lambda: asyncio.sleep(seconds)))
            return examine(
                config_for(rig, tmp_path),
                wires_of(rig),
                as_json=True,
                sleep=pause,
                run=on_the_loop,
                **options,
            )

        await asyncio.get_running_loop().run_in_executor(None, call)
        findings = map(json.loads, capsys.readouterr().out.splitlines())
        return {finding["check"]: finding for finding in findings}

    return run


def problems(findings):
    return {name: f["detail"] for name, f in findings.items() if f["result"] == "problem"}


@pytest.mark.simulated
async def test_a_new_robot_needs_only_calibrating(doctor):
    findings = await doctor(Rig(RigSpec(3)))
    assert " ".join(findings) == ORDER
    assert list(problems(findings)) == ["calibration"]
    assert "Run `ttt-pi calibrate`" in findings["calibration"]["detail"]


@pytest.mark.simulated
async def test_each_problem_comes_with_its_fix(doctor):
    rig = Rig(built_from(RigSpec(3), Config(arm={"preset": "four-joint", "base_distance_mm": 140})))
    rig.chip.answers = rig.camera.is_connected = False
    findings = await doctor(rig)
    found = problems(findings)
    assert "i2cdetect" in found["chip"]
    assert "ribbon cable" in found["camera"]
    assert "black spare 5" in found["reach"]
    assert re.search(r"set arm.base_distance_mm = 1[01][05]\b", found["reach"])
    assert findings["board"]["result"] == "skipped"


@pytest.mark.simulated
async def test_it_speaks_the_configs_language(tmp_path, capsys):
    rig = Rig(RigSpec(3))
    rig.chip.answers = rig.camera.is_connected = False
    config = config_for(rig, tmp_path).model_copy(update={"language": "zh"})
    await asyncio.get_running_loop().run_in_executor(None, examine, config, wires_of(rig))
    said = capsys.readouterr().out
    for words in ("有问题", "舵机驱动板", "请先断电，再检查它的排线", "还没有校准"):
        assert words in said


@pytest.mark.simulated
async def test_the_exercise_works_each_part_and_names_a_dead_button(doctor):
    rig, seen = Rig(RigSpec(3)), {}

    def sleep(seconds):
        for button in ("mode", "square", "go"):
            rig.header.push(button, True)

    def answer(question, **options):
        seen[question] = rig.header.lit, rig.is_pulsing
        return "red lamp" not in question

    with mock.patch("typer.confirm", answer):
        found = problems(await doctor(rig, sleep, exercise=True))
    assert set(found) == {"calibration", "STOP", "red lamp"}
    assert "GPIO 19" in found["STOP"]
    assert seen["Is the blue lamp lit, and no other?"] == ({"blue"}, False)
    assert seen["Did the elbow move, and nothing else?"] == (set(), True)
    assert not rig.is_pulsing


@pytest.mark.simulated
async def test_the_exercise_opens_a_claw_and_closes_it_on_a_piece(doctor):
    rig, pulses_us = Rig(RigSpec(3, arm="mearm", wear=WearLevel.NONE)), []

    def sleep(seconds):
        pulses_us.append(rig.chip.pulse_us(3))
        assert not rig.header.magnet_is_on

    with mock.patch("typer.confirm", lambda question, **options: "hold" not in question):
        found = problems(await doctor(rig, sleep, exercise=True))
    assert pulses_us[-4:] == pytest.approx([1000, 2000, 1311, 2000], abs=3)
    assert "channel 3" in found["tool"]


@pytest.mark.simulated
@pytest.mark.parametrize(("number", "name"), [(0, "Grbl 1.1h"), (1, "Marlin 2.1.2")])
async def test_a_gantry_is_examined_with_no_chip_and_without_moving(doctor, number, name):
    rig = Rig(RigSpec(3, number, arm="gantry"))
    findings = await doctor(rig)
    assert " ".join(findings) == ORDER.replace("chip", "gantry")
    assert list(problems(findings)) == ["calibration"]
    assert findings["gantry"]["detail"].startswith(f"{name} answers on /dev/ttyUSB0")
    assert not rig.gantry.firmware.moved_since(0)
    rig.gantry.cable.pull()
    assert "Plug in its USB cable" in problems(await doctor(rig))["gantry"]


@pytest.mark.simulated
async def test_the_board_that_is_examined_is_the_configured_games(doctor):
    findings = await doctor(Rig(RigSpec(3, arm="gantry", stone_board=(15, 24.0))))
    assert list(problems(findings)) == ["calibration"]
    assert findings["board"]["detail"].startswith("15 × 15, 0 pieces")


@pytest.mark.simulated
@pytest.mark.parametrize("arm", ["xiangqi-gantry", "xiangqi-scara"])
async def test_a_xiangqi_preset_lacks_only_its_calibration(doctor, arm):
    rig = Rig(RigSpec(3, arm=arm, xiangqi=True))
    Person(rig).deal()
    findings = await doctor(rig)
    assert list(problems(findings)) == ["calibration"]
    assert findings["board"]["detail"].startswith("10 × 9, 32 pieces")


@pytest.mark.simulated
@pytest.mark.parametrize("number", [1, 2], ids=["M106", "GPIO"])
async def test_a_gantrys_exercise_homes_and_works_each_axis_and_the_tool(doctor, number):
    rig = Rig(RigSpec(3, number, arm="gantry"))
    for_a_moment = []

    def sleep(seconds):
        for button in ("mode", "square", "go", "stop"):
            rig.header.push(button, True)
        for_a_moment.append(rig.magnet.is_on)

    rig.gantry.firmware.on_tool.append(lambda: for_a_moment.append(rig.magnet.is_on))
    with mock.patch("typer.confirm", lambda question, **options: "Did Y" not in question):
        findings = await doctor(rig, sleep, exercise=True)
    await asyncio.sleep(0.2)
    assert set(problems(findings)) == {"calibration", "Y axis"}
    assert {"X axis", "Z axis", "tool"} < set(findings)
    assert rig.gantry.firmware.moved_since(0)
    assert for_a_moment.count(True) == 1
    assert not rig.magnet.is_on


@pytest.mark.simulated
@pytest.mark.parametrize("resets", [True, False], ids=["resets", "runs on"])
@pytest.mark.parametrize(
    ("number", "left"), [(0, b"$X\nM8\nG1 X-90 F60\n"), (1, b"M106\nG1 X90 F60\n")]
)
async def test_off_ends_a_dead_robots_move_and_its_magnet(tmp_path, number, left, resets):
    rig, path = Rig(RigSpec(3, number, arm="gantry")), tmp_path / "config.toml"
    gantry = config_for(rig, tmp_path).gantry
    path.write_text(
        "state_directory = '.'\n[arm]\npreset = 'gantry'\n"
        f"[gantry]\ntool_on = '{gantry.tool_on}'\ntool_off = '{gantry.tool_off}'"
    )
    rig.gantry.cable.resets_on_open = resets
    no_pins = replace(wires_of(rig), pin_factory=mock.Mock(side_effect=HardwareError("no pins")))
    for wires in (wires_of(rig), no_pins):
        rig.gantry.firmware.receive(left)
        await asyncio.sleep(1)
        assert rig.is_pulsing
        assert rig.magnet.is_on
        off = asyncio.get_running_loop().run_in_executor(None, switch_off, path, wires, on_the_loop)
        with pytest.raises(HardwareError, match="no pins") if wires is no_pins else nullcontext():
            await off
        await asyncio.sleep(0.1)
        assert not rig.is_pulsing
        assert not rig.magnet.is_on


def test_with_no_pi_run_is_an_error_and_never_a_simulation(ttt_pi, tmp_path):
    config = tmp_path / "config.toml"
    config.write_text("state_directory = 'state'")
    with mock.patch.dict("sys.modules", {"gpiozero.pins.lgpio": None}):
        finished = ttt_pi("run", "--config", config)
    assert finished.status == 1
    assert "python3-lgpio" in finished.err
