"""Whole games, cheating and mishaps, through the chart and the real engine."""

import asyncio
import sys
from itertools import product
from unittest import mock

import pytest

from tests.support.paper import CENTRES, LAYOUT, paper_robot
from ttt_pi.config import Config
from ttt_pi.control.events import Code
from ttt_pi.control.orders import PlayGame, ShowBoards
from ttt_pi.control.table.view import SeenPiece, TableView
from ttt_pi.engines.external import ExternalPlayer
from ttt_pi.game.colour import Colour
from ttt_pi.game.explain import with_piece
from ttt_pi.game.rules import Game
from ttt_pi.motion.layout import Layout
from ttt_pi.sim.referees import minimax

pytestmark = pytest.mark.simulated

PBRAIN = "from ttt_pi.cli.pbrain import main; main()"
MIDGAME = PlayGame("B", moves=(0, 4, 8, 1, 7))  # white to move
MIDGAME_CELLS = "BW..W..BB"


def compute_without_threads():
    """Handing thousands of small jobs to threads would take most of the test's time."""
    loop = asyncio.get_running_loop()

    def at_once(executor, call):
        (done := loop.create_future()).set_result(call())
        return done

    loop.run_in_executor = at_once


async def winners(paper, known):
    """Who wins each game that the person can play from here. Moves are taken back in turn."""
    cells = paper.table.cells
    if paper.state == "game_over":
        return {minimax.winner(cells)}
    if cells not in known:
        assert paper.state == "await_human"
        known[cells] = set()
        for move in minimax.free_cells(cells):
            known[cells] |= await winners_after(paper, move, known)
    return known[cells]


async def winners_after(paper, move, known):
    cells = paper.table.cells
    played = minimax.after(cells, move)
    await paper.show(played)
    replies = [minimax.after(played, reply) for reply in minimax.free_cells(played)]
    assert paper.table.cells in (replies or [played])
    assert paper.is_done == bool(replies)
    found = await winners(paper, known)
    await paper.send("take_back")
    assert paper.table.cells == cells
    return found


async def test_as_white_it_never_loses():
    compute_without_threads()
    async with paper_robot() as paper:
        await paper.send("order", order=PlayGame("W"))
        assert await winners(paper, {}) == {"W", None}


async def test_as_black_it_never_loses_and_punishes_all_48_mistakes():
    compute_without_threads()
    known, punished = {}, 0
    async with paper_robot() as paper:
        for first in range(9):
            paper.table.set("." * 9)
            await paper.send("order", order=PlayGame("B", first_cell=first))
            opening = paper.table.cells
            assert opening == minimax.after("." * 9, first)
            for reply in minimax.free_cells(opening):
                found = await winners_after(paper, reply, known)
                assert "W" not in found
                if minimax.value_for_black(minimax.after(opening, reply)) == 1:
                    assert found == {"B"}
                    punished += 1
    assert punished == 48


def moved(cells, source, target):
    return with_piece(with_piece(cells, source, "."), target, cells[source])


async def test_any_piece_moved_anywhere_taken_or_swapped_is_put_back():
    cells = MIDGAME_CELLS
    taken = [cell for cell in range(9) if cells[cell] != "."]
    cheats = [moved(cells, a, b) for a, b in product(taken, minimax.free_cells(cells))]
    cheats += [with_piece(cells, cell, ".") for cell in taken]
    cheats += [with_piece(with_piece(cells, b, "W"), w, "B") for b in (0, 7, 8) for w in (1, 4)]
    async with paper_robot() as paper:
        await paper.send("order", order=MIDGAME)
        for cheat in cheats:
            paper.visited.clear()
            await paper.show(cheat)
            assert (paper.table.cells, paper.state, paper.is_done) == (cells, "await_human", True)
            assert "repair" in paper.visited
            assert "move" not in paper.visited


async def test_a_moved_piece_with_a_new_move_is_repaired_and_answered():
    async with paper_robot() as paper:
        await paper.send("order", order=MIDGAME)
        await paper.show(".W.BW.WBB")  # black's 1 went to 4, and white blocked at 7
        assert paper.table.cells == "BWB.W.WBB"
        assert paper.visited.index("repair") < paper.visited.index("think")


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        (MIDGAME_CELLS, Code.NO_MOVE),
        ("BWWWW..BB", Code.TOO_MANY_NEW),
        ("BWB.W..BB", Code.WRONG_COLOUR),
        ("B.WWW..BB", Code.AMBIGUOUS),
        (".........", Code.UNACCOUNTED),
    ],
)
async def test_what_it_cannot_explain_gets_a_signal_and_a_wait(cells, code):
    async with paper_robot() as paper:
        await paper.send("order", order=MIDGAME)
        paper.table.carried.clear()
        await paper.show(cells)
        await asyncio.sleep(60)
        assert (paper.state, paper.robot.trouble.code, paper.is_done) == ("ask", code, False)
        assert paper.table.carried == []
        await paper.show("BW..W.WBB")
        assert paper.table.cells == "BWB.W.WBB"


async def test_missed_picks_are_tried_three_times_with_other_spares():
    async with paper_robot() as paper:
        paper.table.mishaps = [lambda transfer: None] * 3
        await paper.send("go")
        assert (paper.state, paper.robot.trouble.code) == ("ask", Code.PIECE_ASTRAY)
        assert len({transfer.piece for transfer in paper.table.carried}) == 3
        await paper.send("go")
        assert (paper.table.cells, paper.is_done) == ("....B....", True)


@pytest.mark.parametrize(("at_mm", "cell"), [(CENTRES[3], 3), ((6.0, 0.0), 4), ((-62, 0), None)])
async def test_a_dropped_piece_ends_in_its_cell(at_mm, cell):
    async with paper_robot() as paper:
        paper.table.mishaps = [lambda transfer: paper.table.put(transfer.piece, at_mm, cell)]
        await paper.send("go")
        assert paper.is_done
        assert [piece.at_mm for piece in paper.table.pieces if piece.cell is not None] == [(0, 0)]


async def test_it_does_not_pick_again_while_a_piece_may_hang_on_the_tool():
    async with paper_robot() as paper:
        paper.table.mishaps = [lambda transfer: paper.table.pieces.remove(transfer.piece)]
        await paper.send("go")
        assert "stuck to the tool" in paper.robot.message
        assert len(paper.table.carried) == 1


async def test_a_knock_that_shifts_a_neighbour_into_its_place_does_not_account_for_it():
    async with paper_robot() as paper:

        def clings(transfer):
            paper.table.pieces.remove(transfer.piece)
            neighbour = next(p for p in paper.table.pieces if p.colour is transfer.piece.colour)
            paper.table.put(neighbour, transfer.piece.at_mm, None)

        paper.table.mishaps = [clings]
        await paper.send("go")
        assert "stuck to the tool" in paper.robot.message
        assert len(paper.table.carried) == 1


async def test_clutter_that_turns_into_a_spare_does_not_account_for_a_missing_piece():
    async with paper_robot() as paper:
        paper.table.mishaps = [lambda transfer: paper.table.put(transfer.piece, (123, 116), None)]
        await paper.send("go")
        assert "stuck to the tool" in paper.robot.message


async def test_a_spare_in_the_column_is_taken_before_a_nearer_stray():
    async with paper_robot() as paper:
        paper.table.pieces.append(SeenPiece(Colour.BLACK, (-64, 0)))
        await paper.send("go")
        assert paper.table.carried[0].piece.at_mm == (-85, 0)


async def test_clutter_far_past_the_end_of_a_column_is_not_numbered_with_the_spares():
    column = [SeenPiece(Colour.WHITE, (86, y_mm)) for y_mm in (57, 28, 0)]
    view = TableView("." * 9, (), (SeenPiece(Colour.WHITE, (87, 116)), *column), 0.0, False)
    assert view.in_line(Colour.WHITE, Layout()) == column


async def test_with_no_spare_it_asks_for_one():
    async with paper_robot() as paper:
        paper.table.pieces.clear()
        await paper.send("go")
        assert "No spare black piece" in paper.robot.message


async def test_a_reply_made_before_the_lamp_is_kept():
    async with paper_robot() as paper:
        paper.table.mishaps = [lambda transfer: paper.table.set("B...W....")]
        await paper.send("order", order=PlayGame("B", first_cell=0))
        assert (paper.table.cells, paper.is_done) == ("B...W....", True)
        await paper.send("go")
        assert paper.table.cells.count("B") == 2


async def test_go_after_the_game_clears_the_board_to_the_columns():
    async with paper_robot() as paper:
        await paper.send("order", order=PlayGame("BW"))
        assert (paper.state, paper.table.cells.count(".")) == ("game_over", 0)
        await paper.send("go")
        assert (paper.state, paper.table.cells) == ("idle", "." * 9)
        assert all(p.at_mm in LAYOUT.spare_places(p.colour) for p in paper.table.pieces)


async def test_as_referee_it_follows_both_colours():
    async with paper_robot() as paper:
        await paper.send("order", order=PlayGame(""))
        for cells in ("B........", "B..W.....", "BB.W.....", "BB.WW....", "BBBWW...."):
            await paper.show(cells)
        assert paper.robot.message.startswith("Black wins")
        assert paper.table.carried == []


async def test_the_chart_plays_five_in_a_row_with_a_gomocup_engine_as_its_player(monkeypatch):
    monkeypatch.setattr("ttt_pi.engines.pipe.GRACE_S", 60.0)  # for a busy computer
    fallback = mock.Mock()
    engine = ExternalPlayer(
        Config().setups["gomoku"].game,
        [sys.executable, "-c", PBRAIN],
        move_time_s=0.2,
        fallback=fallback,
    )
    async with paper_robot() as paper:
        table, paper.robot.player_for = paper.table, lambda rules, level: engine
        await paper.send("choose_game", game=Game.GOMOKU)
        await paper.send("order", order=PlayGame("B"))
        while paper.state == "await_human":
            await paper.show(with_piece(table.cells, table.cells.index("."), "W"))
    engine.close()
    assert paper.robot.message.startswith("The robot wins")
    fallback.choose.assert_not_called()


async def test_boards_are_shown_in_turn():
    async with paper_robot() as paper:
        await paper.send("order", order=ShowBoards(("B........", "W...B....")))
        assert (paper.table.cells, paper.is_done) == ("W...B....", True)


async def test_hands_free_it_replies_with_no_button():
    for hands_free in (False, True):
        async with paper_robot(hands_free=hands_free) as paper:
            await paper.send("order", order=PlayGame("W"))
            paper.table.set("B........")
            await asyncio.sleep(10)
            assert paper.table.cells == ("B...W...." if hands_free else "B........")


async def test_a_doubtful_turn_is_shown_and_can_be_flipped_before_anything_moves():
    async with paper_robot() as paper:
        paper.table.rotation_assumed = True
        await paper.send("go")
        assert (paper.state, paper.robot.signals.lit) == ("confirm_turn", {"red", "yellow"})
        await paper.send("square")
        assert (paper.robot.signals.lit, paper.table.carried) == ({"red", "blue"}, [])
        await paper.send("go")
        assert paper.is_done


async def test_the_placing_task_is_set_from_the_buttons_alone():
    async with paper_robot() as paper:
        await paper.send("mode", "go")
        await paper.send("square", "square", "go")  # black to 3
        await paper.send("mode", "square_held", "square_held", "go")  # white to 1, spare 2
        await paper.send("mode", "go")  # black to 2
        await paper.send("square", "go")  # white to 5, as 1 to 3 are taken
        assert (paper.table.cells, paper.is_done) == ("WBB.W....", True)
        assert [transfer.to_cell for transfer in paper.table.carried] == [2, 0, 1, 4]
        assert paper.table.carried[1].piece.at_mm == (85, 28)


async def test_after_a_restart_it_offers_the_game_and_waits_for_go():
    async with paper_robot() as first:
        await first.send("order", order=PlayGame("W"))
        first.table.set("B........")
        first.post("go")
        await asyncio.sleep(1)
        assert first.table.is_moving
    async with paper_robot(table=first.table, journal=first.journal) as second:
        await asyncio.sleep(60)
        assert (second.state, second.table.cells) == ("offer_resume", "B........")
        await second.send("go")
        assert (second.state, second.table.cells) == ("await_human", "B...W....")
        await second.send("mode_held")
    async with paper_robot(journal=first.journal) as third:
        assert third.state == "idle"
