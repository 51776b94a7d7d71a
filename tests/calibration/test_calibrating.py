"""Calibration through the three wires."""

import asyncio
import shutil
from dataclasses import replace
from unittest import mock

import pytest

from tests.support.rigs import CHEAP, bench
from ttt_pi.control.events import Event, EventName
from ttt_pi.control.orders import Jog
from ttt_pi.sim.clock import simulate
from ttt_pi.sim.person import OUT_OF_VIEW_MM
from ttt_pi.sim.picture.render import Renderer

pytestmark = pytest.mark.simulated


def reverse_the_elbow(rig):
    rig.arm.servos[1].wear = replace(rig.wear.servos[1], gain=-rig.wear.servos[1].gain)


@pytest.fixture(scope="session")
def calibrated_once(tmp_path_factory):
    """A cheap arm with a reversed servo, which drops the piece once while it learns."""
    directory = tmp_path_factory.mktemp("calibrated")

    async def calibrate():
        async with bench(CHEAP, state_directory=directory) as b:
            reverse_the_elbow(b.rig)
            calibrating = asyncio.create_task(b.referee.calibrate())
            magnet = b.rig.magnet
            await b.until(lambda: len(magnet.placements) == 5)
            await asyncio.sleep(0.25)
            magnet.let_go(0)
            await calibrating
            assert b.referee.score.calibration_passed
            assert b.referee.score.calibration_s < 240

    simulate(calibrate())
    return directory


@pytest.fixture
def saved(calibrated_once, tmp_path):
    return shutil.copytree(calibrated_once, tmp_path / "state")


async def test_the_saved_calibration_places_well_after_a_restart(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        reverse_the_elbow(b.rig)
        await b.referee.run_task(3)
        assert b.referee.score.total == 20
        assert max(b.referee.score.errors_mm) < 1.8
        assert b.controller.robot.arm.calibration.arm.servos[1].direction == -1
    assert (saved / "error-map.png").read_bytes().startswith(b"\x89PNG")


def slip_a_horn(rig, by_deg=2.5):
    servo = rig.arm.servos[0]
    servo.wear = replace(servo.wear, horn_offset_deg=servo.wear.horn_offset_deg + by_deg)


def bump_the_camera(rig):
    x, y = rig.wear.optics.aim_mm
    optics = replace(rig.wear.optics, aim_mm=(x + 5, y - 3))
    rig.camera.renderer = Renderer(optics, rig.camera.renderer.room, rig.picture_seed)


@pytest.mark.parametrize("mishap", [slip_a_horn, bump_the_camera])
async def test_a_slip_or_a_bump_is_found_and_mended_before_a_line_is_touched(saved, mishap):
    async with bench(CHEAP, state_directory=saved) as b:
        reverse_the_elbow(b.rig)
        mishap(b.rig)
        assert (await b.go(), b.rig.table.cells) == ("idle", "....B....")
        assert "realign" in b.visited
        assert not any(placement.touched_line for placement in b.rig.magnet.placements)


async def test_go_does_not_move_an_arm_halted_in_realigning_until_the_hand_has_left(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        reverse_the_elbow(b.rig)
        bump_the_camera(b.rig)
        await b.person.press("go")
        await b.until(lambda: b.status.state == "realign")
        await asyncio.sleep(1)
        await b.person.glide_hand(OUT_OF_VIEW_MM, (40, -20))
        await b.until(lambda: b.status.state == "ask", patience_s=0.3)
        await b.person.press("go")
        await asyncio.sleep(1)
        assert (b.status.state, b.rig.is_pulsing) == ("park", False)


async def test_a_small_slip_is_aimed_off_with_no_pause_to_realign(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        reverse_the_elbow(b.rig)
        slip_a_horn(b.rig, 1.0)
        await b.referee.run_task(1)
        assert "realign" not in b.visited
        assert b.referee.score.errors_mm[0] < 1.2


async def start_calibrating(b):
    await b.person.lay_sheet()
    await b.person.select_mode("calibrate")
    await b.person.press("go")


async def test_an_interrupted_run_keeps_the_old_calibration(saved):
    before = (saved / "calibration.json").read_bytes()
    async with bench(CHEAP, state_directory=saved) as b:
        old = b.controller.robot.arm.mover.planner
        await start_calibrating(b)
        await b.person.press("go")
        await b.until(lambda: b.status.state == "survey")
        await b.person.press("stop")
        assert b.controller.robot.arm.mover.planner == old
    assert (saved / "calibration.json").read_bytes() == before


@pytest.mark.parametrize(
    ("plugs", "complaint"),
    [
        ([1, 0, 2], "shoulder's channel moves the elbow: their plugs are swapped"),
        ([0, 2, 1], "elbow's channel moves the lift: their plugs are swapped"),
        ([None, 1, 2], "shoulder servo does not move: it is unplugged"),
        ([0, None, 2], "elbow servo does not move"),
        ([0, 1, None], "lift servo does not move"),
        ([None] * 3, "never came into view. Check that the servo supply is on"),
    ],
)
async def test_a_miswired_servo_is_named(plugs, complaint):
    async with bench(CHEAP) as b:
        b.rig.plugs = plugs
        await start_calibrating(b)
        assert await b.go() == "fault"
        assert complaint in b.status.message


async def test_a_servo_that_stalls_part_of_the_way_is_named():
    async with bench(CHEAP) as b:
        servo = b.rig.arm.servos[1]
        servo.receive(307 * 122e6 / b.rig.wear.chip_clock_hz)
        with mock.patch.object(servo, "stops_deg", (-100, servo._aim_deg + 1)):
            await start_calibrating(b)
            assert await b.go() == "fault"
        assert "elbow servo stalls" in b.status.message


async def test_a_missing_sheet_is_named():
    async with bench(CHEAP) as b:
        await start_calibrating(b)
        b.rig.table.shows_sheet = False
        assert await b.go() == "fault"
        assert "ttt-pi print" in b.status.message


async def test_a_loose_arm_is_told_what_to_tighten_and_does_not_replace_a_good_result(saved):
    before = (saved / "calibration.json").read_bytes()
    async with bench(replace(CHEAP, piece_diameter_mm=24), state_directory=saved) as b:
        await start_calibrating(b)
        await b.person.press("go")
        await b.until(lambda: b.status.state == "survey")
        b.rig.arm.servos[0].wear = replace(b.rig.wear.servos[0], repeatability_deg=0.7)
        await b.until(lambda: b.status.state == "await_piece")
        await b.person.add_piece("B", (0, 0))
        assert await b.go() == "verdict"
        assert b.status.message.startswith("Not good enough")
        assert "The shoulder stops" in b.status.message
    assert (saved / "calibration.json").read_bytes() == before


async def test_a_hand_stops_a_calibration():
    async with bench(CHEAP) as b:
        await start_calibrating(b)
        await b.person.press("go")
        await b.until(lambda: b.controller.robot.calibrator.progress > 0.2)
        await b.person.glide_hand((20, -210), (60, -20))
        await b.until(lambda: b.status.state == "fault", patience_s=1.3)
        assert "hand came into the arm's way" in b.status.message
        assert not b.rig.is_pulsing


async def test_a_hand_stops_a_jog_and_the_arm_itself_does_not(saved):
    async with bench(CHEAP, state_directory=saved) as b:
        reverse_the_elbow(b.rig)
        for state in ("holding", "fault"):
            b.controller.runner.post(Event(EventName.JOG, jog=Jog(0, 30)))
            await b.until(lambda: b.status.state == "turning")
            if state == "fault":
                await asyncio.sleep(0.1)
                await b.person.glide_hand((20, -210), (60, -20))
            await b.until(lambda: b.status.state != "turning")
            assert b.status.state == state


async def test_a_flag_that_leaves_the_picture_is_probed_again_from_another_pose():
    async with bench(replace(CHEAP, seed=2031, number=0, arm="four-joint")) as b:
        states = []
        b.controller.runner.listeners.append(lambda step: states.append(step.before))
        calibrating = asyncio.create_task(b.referee.calibrate())
        await b.until(lambda: "probe_joints" in states and b.status.state != "probe_joints", 200)
        calibrating.cancel()
        assert b.status.state == "survey"
