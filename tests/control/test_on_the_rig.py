"""Behaviour that needs pixels and pulses."""

import asyncio
from dataclasses import replace
from unittest import mock

import pytest

from tests.support.rigs import TRUE_TO_THE_DRAWING, bench
from ttt_pi.config import GameSettings
from ttt_pi.control.events import Event, EventName
from ttt_pi.control.orders import Jog, PlayGame
from ttt_pi.hardware.servos import Servos
from ttt_pi.motion.shaping import STEP_S
from ttt_pi.sim.picture.scene import Hand

pytestmark = pytest.mark.simulated


async def test_a_swap_on_a_shifted_turned_board_is_repaired():
    async with bench() as b:
        table = b.rig.table
        await b.person.select_mode("white")
        await b.go()
        await b.person.play("B", 0)
        await b.go()
        await b.person.turn_board(60, shift_mm=(4, -5))
        await b.person.arrange("W...B....")
        assert (await b.go(), table.cells) == ("await_human", "B...W....")
        assert not b.rig.is_pulsing
        assert not b.rig.magnet.pushed
        assert not any(placement.touched_line for placement in b.rig.magnet.placements)


async def test_a_rotation_that_was_not_seen_is_asked_about():
    async with bench() as b:
        b.rig.table.board = replace(b.rig.table.board, angle_deg=-44)
        await b.person.select_mode("black")
        await b.person.select_first_square(0)
        assert await b.go() == "confirm_turn"
        assert b.rig.header.lit == {"red", "blue"}
        await b.person.press("square")
        await b.go()
        assert b.rig.table.cells == "......B.."


async def test_hands_free_it_waits_for_the_hand_to_leave():
    async with bench(game=GameSettings(hands_free=True)) as b:
        await b.person.select_mode("white")
        await b.go()
        await b.person.play("B", 8)
        b.rig.table.hands = (Hand((80.0, -30.0, 8.0), -80.0),)
        await asyncio.sleep(3)
        assert b.status.state == "await_human"
        b.rig.table.hands = ()
        await b.until(lambda: "green" in b.rig.header.lit, 10)
        assert b.rig.table.cells == "....W...B"


async def test_an_unreachable_cell_is_refused_before_anything_moves():
    async with bench() as b:
        await b.person.select_mode("white")
        await b.go()
        await b.person.turn_board(0, shift_mm=(0, 49))
        parked_at_s = b.rig.arm.driven_at_s
        b.controller.runner.post(Event(EventName.ORDER, order=PlayGame("B", first_cell=1)))
        await b.until(lambda: b.status.state == "ask", 10)
        assert "past its limit" in b.status.message
        assert b.rig.arm.driven_at_s == parked_at_s


async def test_no_pulse_slips_out_after_a_stop_that_comes_as_one_is_due():
    async with bench() as b:
        await b.person.press("go")
        await b.until(lambda: b.rig.magnet.placements)
        loop, write = asyncio.get_running_loop(), Servos.write

        def write_then_stop(servos, ticks):
            write(servos, ticks)
            loop.call_later(STEP_S - 1e-10, b.controller.runner.post, Event(EventName.STOP))

        with mock.patch.object(Servos, "write", write_then_stop):
            await b.until(lambda: b.status.state == "stopped")
        await asyncio.sleep(0.1)
        assert not b.rig.is_pulsing


async def test_a_jog_stops_at_the_joints_limit_and_the_arm_goes_limp_in_time():
    async with bench() as b:
        b.controller.runner.post(Event(EventName.JOG, jog=Jog(0, -90)))
        await b.until(lambda: b.status.state == "holding")
        await asyncio.sleep(1)
        b.rig.catch_up()
        assert b.rig.arm.servos[0].angle_deg == pytest.approx(-70, abs=0.5)
        await b.until(lambda: b.status.state == "idle", 61)
        assert not b.rig.is_pulsing


@pytest.mark.parametrize("arm", ["eezy-mk2", "four-joint", "mearm", "six-servo"])
async def test_rotating_base_arms_place_a_piece(arm):
    async with bench(replace(TRUE_TO_THE_DRAWING, arm=arm)) as b:
        await b.referee.run_task(1)
        assert b.referee.score.failures == []


async def test_a_grid_too_fine_for_the_pieces_is_not_taken_for_the_board():
    async with bench() as b:
        eyes = b.controller.robot.eyes
        layout = eyes._layout
        eyes._layout = replace(layout, piece_diameter_mm=2 * layout.pitch_mm)
        assert await b.go() == "ask"
        assert "too small for the pieces" in b.status.message
        eyes._layout = layout
        assert (await b.go(), b.rig.table.cells) == ("idle", "....B....")
