"""The arm never starts under a hand, and never acts on a board that it only assumes."""

import asyncio
from dataclasses import replace
from unittest import mock

import pytest

from tests.support.rigs import hosted
from ttt_pi.control.body import eyes
from ttt_pi.vision.hands.intruders import Background

pytestmark = [pytest.mark.simulated, pytest.mark.parametrize("arm", ["scara", "gantry"])]

ON_THE_BOARD, AT_ITS_EDGE, ON_THE_SPARES = (10, -10), (20, -55), (85, -20)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """Every second that the robot waits for a hand has to be drawn."""
    monkeypatch.setattr(eyes, "PATIENCE_S", 1.0)


async def test_a_hand_outlasts_a_restart_stop_go_and_a_change_of_game(arm, tmp_path):
    async with hosted(arm, tmp_path) as h:
        await h.person.select_mode("black")
        await h.person.press("go")
        await h.until(lambda: h.rig.magnet.held)
        await h.person.press("stop")
        await h.rest_hand(ON_THE_BOARD)
        await h.restart()
        for button in ("go", "stop", "go"):
            await h.person.press(button)
            await asyncio.sleep(0.3)
        assert await h.rest() == "blocked"

        await h.person.abandon()
        await h.rest_hand(AT_ITS_EDGE)
        h.host.send("choose_game", "gomoku")
        assert await h.go() == "blocked"
        assert h.host.message().startswith("Something is in the arm's way")
        assert h.inspector.take_findings() == []


async def test_the_watcher_is_not_shown_a_hand_that_it_might_learn(arm, tmp_path, monkeypatch):
    async with hosted(arm, tmp_path, moves=(0, 4)) as h:
        await h.go()
        await h.rest_hand(ON_THE_BOARD)
        monkeypatch.setattr(Background, "intruders", lessons := mock.Mock(return_value=()))
        await h.rest_hand(AT_ITS_EDGE)
        await asyncio.sleep(1)
        lessons.assert_not_called()
        h.rig.table.hands = ()
        await h.until(lambda: lessons.called)


async def test_go_never_overrides_and_a_long_hold_does(arm, tmp_path):
    async with hosted(arm, tmp_path, moves=(0, 4)) as h:
        await h.go()
        await h.person.play("B", 1)
        await h.rest_hand(ON_THE_BOARD)
        assert [await h.go() for _ in range(2)] == ["blocked"] * 2
        await h.rest_hand(ON_THE_SPARES)
        assert [await h.go() for _ in range(3)] == ["blocked"] * 3
        assert h.inspector.take_findings() == []

        await h.rest_hand((-20, -64))  # stands in for a patch of sun
        await h.person.hold("square", 3.1)
        await h.until(lambda: h.rig.is_pulsing)
        await h.rest_hand((60, -20))
        assert (h.host.shown()[0], h.rig.is_pulsing) == ("blocked", False)


async def test_a_take_back_that_was_cut_short_is_finished_as_announced(arm, tmp_path):
    async with hosted(arm, tmp_path, moves=(0, 4, 1, 2)) as h:
        await h.go()
        h.host.send("take_back")
        await asyncio.sleep(0.6)
        await h.restart()
        assert "will set the board" in h.host.message()
        assert (await h.go(), h.rig.table.cells) == ("await_human", "B...W....")
        assert await h.go() == "ask"
        assert h.host.stored_moves() == (0, 4)


async def test_an_empty_board_that_is_turned_after_stop_keeps_its_numbering(arm, tmp_path):
    async with hosted(arm, tmp_path) as h:
        await h.person.turn_board(40)
        await h.person.press("stop")
        await h.person.turn_board(-40)
        await h.go()
        await h.person.play("B", 0)
        await h.person.select_mode("white")
        await h.person.press("go")
        await h.until(lambda: "B" in h.host.shown()[1])
        assert h.host.shown()[1] == "B........"


async def test_a_game_turned_after_stop_is_followed_or_known_by_its_pieces(arm, tmp_path):
    async with hosted(arm, tmp_path, moves=(0, 4)) as h:
        renderer = h.rig.camera.renderer
        for angle_deg, brightness in ((60, renderer.room.brightness), (-10, 0.001)):
            await h.person.press("stop")
            room, renderer.room = renderer.room, replace(renderer.room, brightness=brightness)
            await h.person.turn_board(angle_deg)
            renderer.room = room
            await h.go()
            assert h.host.shown() == ("await_human", "B...W....")
        assert h.rig.magnet.placements == []
