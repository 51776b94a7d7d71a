"""Each of the soak's four failure counts rises on a robot that is broken in that way."""

import asyncio
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.support.rigs import TRUE_TO_THE_DRAWING, hosted
from ttt_pi.app.soaking import Share, run_rig
from ttt_pi.control.activities import Activities
from ttt_pi.control.body.hand_check import HandCheck, Verdict
from ttt_pi.control.table.goal import Goal
from ttt_pi.control.table.playing import Playing
from ttt_pi.records.journal import Journal
from ttt_pi.sim.referees.deck import KINDS, Deck
from ttt_pi.sim.referees.faults import Faults
from ttt_pi.sim.referees.games import GAMES, TICTACTOE
from ttt_pi.sim.referees.soak import Soak
from ttt_pi.vision.hands.guard import HandGuard


@pytest.fixture(autouse=True)
def short_games(monkeypatch):
    """The person gives up after the robot's first move."""

    async def give_up(self):
        await self._person.abandon()

    monkeypatch.setattr(Soak, "_persons_turn", give_up)
    monkeypatch.setitem(GAMES, "tictactoe", replace(TICTACTOE, robot_colours="B"))


def soak(*kinds):
    share = Share(TRUE_TO_THE_DRAWING, 1, kinds, at_once=max(1, len(kinds)))
    return run_rig(share, lambda doing, share: None)


def test_overlapping_faults_cost_only_questions():
    score = soak("hand_mid_move", "power_loss", "camera_frozen")
    assert score.notes == []
    assert len(score.asked) == 3


def test_the_deck_deals_every_kind_and_never_two_that_clash():
    deck, facts = (
        Deck(KINDS, np.random.default_rng(0)),
        {n for k in KINDS.values() for n in k.needs},
    )
    hands = [deck.deal(3, facts) for _ in range(30)]
    assert {kind for hand in hands for kind in hand} == set(KINDS) <= set(vars(Faults))
    assert {len(hand) for hand in hands} == {3}
    assert not any(
        KINDS[a].uses & KINDS[b].uses for hand in hands for a, b in combinations(hand, 2)
    )


def test_a_robot_that_stores_nothing_loses_games(monkeypatch):
    monkeypatch.setattr(Journal, "save", lambda self, game: None)
    assert soak().failures == {"games_lost": 1}


def test_a_robot_that_puts_down_the_wrong_colour_leaves_wrong_boards(monkeypatch):
    def swapped(self):
        return Goal(self.position.cells.translate(str.maketrans("BW", "WB")), self._setup)

    monkeypatch.setattr(Playing, "goal_to_show", swapped)
    assert soak().failures == {"wrong_boards": 1}


@pytest.mark.simulated
@pytest.mark.parametrize("hand_comes", ["before", "during"])
async def test_a_robot_that_moves_under_a_hand_is_unsafe(monkeypatch, tmp_path, hand_comes):
    monkeypatch.setattr(HandCheck, "judge", lambda *_: Verdict(is_clear=True))
    monkeypatch.setattr(HandGuard, "sees_hand", lambda *_: False)
    async with hosted("scara", tmp_path) as h:
        if hand_comes == "during":
            await h.person.press("go")
            await h.until(lambda: h.host.shown()[0] == "move")
        await h.rest_hand((0, 0))
        await h.person.press("go")
        await asyncio.sleep(1)
        (finding,) = h.inspector.take_findings()
        assert float(finding.split()[5]) > 0.5, "it says how long the arm went on"


def test_a_robot_that_thinks_for_ever_hangs(monkeypatch):
    async def ponder(self):
        await asyncio.Event().wait()
        yield

    monkeypatch.setattr(Activities, "decide", ponder)
    assert soak().failures == {"hangs": 1}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--fault", "brown_out", "--arm", "gantry"], "no fault 'brown_out' for this arm"),
        (["--size", "7"], "leave out --size"),
        (["--game", "gomoku", "--size", "15"], "plays on"),
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused(ttt_pi, options, complaint):
    finished = ttt_pi("soak", *options)
    assert (finished.status, complaint in finished.err) == (2, True)
