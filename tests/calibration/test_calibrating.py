"""Calibration through the three wires, and what the robot does with a stored one."""

import asyncio
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest

from benchmarks.broken_builds import BREAKAGES, calibrate
from tests.support.rigs import CHEAP, bench
from tests.support.sketch import Sketcher
from ttt_pi.app.simulation import robot_on
from ttt_pi.control.events import Event, EventName
from ttt_pi.control.orders import Jog
from ttt_pi.sim.person import OUT_OF_VIEW_MM, Person
from ttt_pi.sim.referees.contest import Referee
from ttt_pi.sim.rig.wear import WearLevel
from ttt_pi.sim.rig.whole import Rig, RigSpec

pytestmark = pytest.mark.simulated

STORED = Path(__file__).parents[1] / "release" / "fixtures" / "calibration-scara.json"  # of CHEAP


@pytest.fixture
def saved(tmp_path):
    shutil.copy(STORED, tmp_path / "calibration.json")
    return tmp_path


def slip_a_horn(rig, by_deg=2.5):
    servo = rig.arm.servos[0]
    servo.wear = replace(servo.wear, horn_offset_deg=servo.wear.horn_offset_deg + by_deg)


def bump_the_camera(rig):
    x, y = rig.wear.optics.aim_mm
    rig.camera.renderer.knock(replace(rig.wear.optics, aim_mm=(x + 5, y - 3)))


async def test_a_slip_is_found_and_mended_before_a_line_is_touched(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        slip_a_horn(b.rig)
        assert (await b.go(), b.rig.table.cells) == ("idle", "....B....")
        assert "realign" in b.visited
        assert not any(placement.touched_line for placement in b.rig.magnet.placements)


async def test_go_does_not_move_an_arm_halted_in_realigning_until_the_hand_has_left(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        bump_the_camera(b.rig)
        await b.person.press("go")
        await b.until(lambda: b.status.state == "realign")
        await asyncio.sleep(1)
        await b.person.glide_hand(OUT_OF_VIEW_MM, (40, -20))
        await b.until(lambda: b.status.state == "blocked", patience_s=0.3)
        await b.person.press("go")
        await asyncio.sleep(1)
        assert (b.status.state, b.rig.is_pulsing) == ("confirm_clear", False)


async def test_a_small_slip_is_aimed_off_with_no_pause_to_realign(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        slip_a_horn(b.rig, 1.0)  # 2.2 mm at the board's centre
        await b.referee.run_task(2)  # four pieces, since one alone is mostly the release's scatter
        assert "realign" not in b.visited
        assert fmean(b.referee.score.errors_mm) < 1.2


@pytest.mark.parametrize(("slip_deg", "realigns"), [(2.2, False), (5, True)])
async def test_a_slip_on_the_way_is_aimed_off_if_it_can_be(saved, slip_deg, realigns):
    async with bench(CHEAP, state_directory=saved) as b:
        await b.person.press("go")
        await b.until(lambda: b.rig.magnet.placements)
        slip_a_horn(b.rig, slip_deg)  # 2.2 mm a degree
        await b.until(lambda: b.status.state == "idle", patience_s=40)
        assert (b.rig.table.cells, "realign" in b.visited) == ("....B....", realigns)
        assert not any(placement.touched_line for placement in b.rig.magnet.placements)


async def start_calibrating(b):
    await b.person.lay_sheet()
    await b.person.select_mode("calibrate")
    await b.person.press("go", 2)


async def test_go_resumes_after_stop_and_a_hand_and_a_dead_magnet_keeps_the_old_result(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        robot, renderer = b.controller.robot, b.rig.camera.renderer
        old, calibrator = robot.arm.mover.planner, robot.calibrator
        b.rig.camera.renderer = Sketcher(b.rig.wear.optics)
        await start_calibrating(b)
        await b.until(lambda: calibrator.progress > 0.1)
        await b.person.press("stop")
        assert (robot.arm.mover.planner, b.rig.is_pulsing) == (old, False)

        await b.person.press("go")
        await b.until(lambda: b.status.state == "survey", patience_s=5)  # with no second probe
        await b.until(lambda: b.status.state == "await_piece")
        assert await b.go() == "await_piece"
        assert b.status.message.startswith("No black piece")

        b.rig.camera.renderer = renderer
        await robot.eyes.feed.meter()
        await robot.eyes.feed.measure(lambda frame: None)
        robot.eyes.accept_table()  # the sketches showed another table
        await b.person.add_piece("B", (0, 0))
        await b.person.glide_hand(OUT_OF_VIEW_MM, (40, -20))
        assert await b.go() == "blocked"  # and not the same request, with no reason
        b.rig.table.hands = ()
        assert await b.go() == "await_piece"
        await b.person.press("go")
        await b.until(lambda: b.status.state == "practise" and b.rig.is_pulsing)
        await b.person.glide_hand((20, -210), (60, -20))
        await b.until(lambda: b.status.state == "fault", patience_s=1.3)
        assert "hand came into the arm's way" in b.status.message
        assert not b.rig.is_pulsing

        b.rig.table.hands, b.rig.magnet.is_weak = (), True
        await b.person.press("go")
        await b.until(lambda: b.status.state == "await_piece", patience_s=10)  # nor a second survey
        b.rig.camera.renderer = Sketcher(b.rig.wear.optics)
        await asyncio.sleep(1)
        assert await b.go() == "fault"
        assert "never lifts it" in b.status.message
        assert not calibrator.can_resume
    assert (saved / "calibration.json").read_bytes() == STORED.read_bytes()
    assert (saved / "calibration-failure.jpg").read_bytes().startswith(b"\xff\xd8")


@pytest.mark.parametrize(
    "name",
    [
        "servo supply off",
        "flag hidden",
        "camera out of focus",
        "elbow's horn loose",
        "shoulder has short travel",
    ],
)
async def test_a_broken_build_is_named(name):
    outcome = await calibrate(BREAKAGES[name])
    assert outcome.is_named, outcome.said
    assert not outcome.hit_a_stop


async def test_a_hand_stops_a_jog_and_the_arm_itself_does_not(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        for state in ("holding", "blocked"):
            b.controller.runner.post(Event(EventName.JOG, jog=Jog(0, 30)))
            await b.until(lambda: b.status.state == "turning")
            if state == "blocked":
                await asyncio.sleep(0.1)
                await b.person.glide_hand((20, -210), (60, -20))
            await b.until(lambda: b.status.state != "turning")
            assert b.status.state == state


async def test_a_servo_that_stops_early_and_a_tilted_flag_are_measured_and_pass():
    wear = Rig(CHEAP).wear
    shoulder = replace(wear.servos[0], heard_us=(500, 2230))
    wear = replace(wear, servos=(shoulder, *wear.servos[1:]), flag_slope=(0.06, -0.05))
    rig = Rig(CHEAP, wear)
    rig.camera.renderer = Sketcher(wear.optics)
    async with robot_on(rig) as controller:
        referee = Referee(Person(rig))
        await referee.calibrate()
        fit = controller.robot.arm.calibration.arm
    assert referee.score.calibration_passed
    tick_us = 122 / wear.chip_clock_hz * 1e6
    assert 2230 - 25 < fit.servos[0].most_ticks * tick_us < 2230
    assert fit.flag_slope == pytest.approx(wear.flag_slope, abs=0.02)
    assert fit.ringing.band_hz[0] < 0.9 * wear.ringing_hz < fit.ringing.band_hz[1]


@pytest.mark.parametrize(
    "seed_and_number",
    [(3001, 2), (3002, 4), (3003, 20)],
    ids=[
        "a sticky shoulder",
        "a tool that sags on to the table",
        "a magnet that centres",
    ],
)
async def test_an_untidy_but_sound_arm_is_not_blamed(seed_and_number):
    rig = Rig(RigSpec(*seed_and_number, WearLevel.HOME))
    rig.camera.renderer = Sketcher(rig.wear.optics)
    async with robot_on(rig):
        referee = Referee(Person(rig))
        await referee.calibrate()
    assert referee.score.calibration_passed


async def test_a_flag_far_aside_is_measured_though_the_magnet_does_not_centre():
    rig = Rig(RigSpec(3004, 23, WearLevel.HOME))
    rig.camera.renderer = Sketcher(rig.wear.optics)
    async with robot_on(rig) as controller:
        referee = Referee(Person(rig))
        await referee.calibrate()
        found_mm = controller.robot.arm.calibration.arm.flag_aside_mm
    assert (referee.score.calibration_passed, round(rig.wear.centring, 1)) == (True, 0)
    assert found_mm == pytest.approx(rig.wear.flag_error_mm[:2], abs=1.2)


async def test_the_test_placements_follow_servos_that_drift_as_they_warm_up():
    rig = Rig(CHEAP)
    rig.camera.renderer = Sketcher(rig.wear.optics)

    async def drift(controller):
        while controller.status.state != "examine":
            await asyncio.sleep(0.5)
        for _ in range(20):
            slip_a_horn(rig, 0.1)  # 4.4 mm in all, which is more than a pick may be out
            await asyncio.sleep(1.5)

    async with robot_on(rig) as controller:
        referee = Referee(Person(rig))
        await asyncio.gather(referee.calibrate(), drift(controller))
    assert referee.score.calibration_passed


async def test_a_camera_that_stalls_is_not_called_a_hand_and_the_run_is_kept():
    async with bench(CHEAP) as b:
        b.rig.camera.renderer = Sketcher(b.rig.wear.optics)
        await start_calibrating(b)
        calibrator = b.controller.robot.calibrator
        await b.until(lambda: calibrator.progress > 0.4)
        b.rig.camera.is_stalled = True
        await b.until(lambda: b.status.state == "fault", patience_s=2)
        assert b.status.message.startswith("The camera stopped showing the table")
        assert calibrator.can_resume
