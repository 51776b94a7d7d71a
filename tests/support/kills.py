"""Kills a robot process again and again in mid-game, and checks what it had confirmed."""

import asyncio
from collections import Counter
from itertools import pairwise

from ttt_pi.records.journal import Journal
from ttt_pi.sim import oracle
from ttt_pi.sim.pins import BUTTONS
from ttt_pi.sim.soak import RESTING


async def keep_playing(desk):
    """The robot is black. The person presses GO at whatever it asks, and tidies up if need be."""
    person, table = desk.person, desk.rig.table
    while True:
        await desk.until(lambda: desk.state in RESTING)
        heard, cells = len(desk.statuses), table.cells
        if desk.state in ("idle", "game_over"):
            await person.abandon()
            await person.set_out_pieces()
            await person.select_mode("black")
            heard = len(desk.statuses)
        elif desk.state == "ask":
            await person.arrange(stored_cells(desk))
        elif desk.state == "await_human" and cells.count("B") > cells.count("W"):
            await person.play("W", oracle.best_move(cells, person.rng))
        await person.press("go")
        await desk.until(lambda heard=heard: len(desk.statuses) > heard)


def stored_cells(desk):
    games = Journal(desk.directory / "state").latest()
    return games[0].position.cells if games else "." * 9


def confirmed_cells(statuses):
    """The board when the robot last acted on a person's move, or said that its own was done."""
    confirmed = None
    for (before, _), (state, cells) in pairwise(statuses):
        if state in ("await_human", "game_over") or (before, state) == ("think", "move"):
            confirmed = cells
        elif state == "idle":
            confirmed = None
    return confirmed


async def kill_repeatedly(desk, delays_s):
    """Counts the states that it died in, and the confirmed moves that were kept and lost."""
    tally, confirmed = Counter(), None
    for delay_s in delays_s:
        await desk.start()
        playing = asyncio.create_task(keep_playing(desk))
        await asyncio.sleep(delay_s)
        await desk.kill()
        playing.cancel()
        await asyncio.sleep(0.05)
        desk.rig.table.hands = ()
        for button in BUTTONS:
            desk.rig.header.push(button, False)
        has_left_the_game = any(state == "idle" for state, _ in desk.statuses)
        confirmed = confirmed_cells(desk.statuses) or (None if has_left_the_game else confirmed)
        for shown, kept in zip(confirmed or "", stored_cells(desk), strict=False):
            if shown != ".":
                tally["moves kept" if shown == kept else "moves lost"] += 1
        tally[f"killed in {desk.state}"] += 1
    return tally
