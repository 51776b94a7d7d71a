"""The check for a hand before the arm starts, on still pictures of simulated rigs."""

import asyncio
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from ttt_pi.app.simulation import config_for
from ttt_pi.app.wiring import drawn_calibration, planner_for
from ttt_pi.control.body.hand_check import Belief, HandCheck
from ttt_pi.sim.clock import simulate
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import random_room
from ttt_pi.sim.picture.scene import SKINS, Hand
from ttt_pi.sim.rig.table import Piece
from ttt_pi.sim.rig.whole import Rig, RigSpec

TITLE = "A hand before the arm starts"
SEED, RIGS = 500, 60
ARMS = ("scara", "scara", "gantry", "eezy-mk2")
ROWS = {
    "hand": "A hand in the work area, at boot: missed",
    "knocked_hand": "The same, after a knock to the camera: missed",
    "halted_hand": "The same, beside an arm that was halted over the table: missed",
    "matching_hand": "A hand of the table's own colour: missed",
    "plain_hand": "The same, on a table with no texture: missed",
    "halted": "That arm alone, with its shadow: false alarm",
    "left": "A hand that was in the clear picture has left: false alarm",
    "knock": "The camera was knocked by up to 5 mm and 2°: false alarm",
    "new_game": "The same, and the pieces have been moved: false alarm",
    "lamp": "Another lamp, from another side: false alarm",
    "plain_lamp": "The same, on a table with no texture: false alarm",
    "board": "The board was turned by 45° and slid: false alarm",
}


async def halt_at(rig, ticks, tick_us):
    for servo, tick in zip(rig.arm.servos, ticks, strict=True):
        servo.receive(tick * tick_us)
        for _ in range(400):
            servo.step(0.0025, 8, 0.8)
    await asyncio.sleep(0.01)


async def try_rig(spec):
    """Yields, for each row, whether the check was wrong."""
    rig = Rig(spec)
    rng, table, renderer, optics = rig.person_rng, rig.table, rig.camera.renderer, rig.wear.optics
    table.pieces[:] = [Piece(side, at) for side in "BW" for at in table.spare_places(side)]
    config = config_for(rig, Path())
    drawn = drawn_calibration(config)
    arm = Belief(planner_for(config, drawn), None, is_parked=False)

    def photo(through=renderer):
        exposure, gains = through.meter(rig.scene())
        return through.render(
            rig.scene(), time_s=rng.random(), exposure=exposure, colour_gains=gains
        )

    def is_clear(frame, before):
        check = HandCheck(None)
        check.accept(before)
        return check.judge(frame, drawn.camera, arm, on_sheet=False).is_clear

    def with_hand(skin, through=renderer):
        tip_mm = rng.uniform(-90, 90), rng.uniform(-68, 30), 8
        table.hands = (Hand(tip_mm, rng.uniform(-130, -50), skin),)
        held, table.hands = photo(through), ()
        return held

    clear, wrong = photo(), []
    for held in map(with_hand, SKINS):
        wrong += [("hand", is_clear(held, clear)), ("left", not is_clear(clear, held))]
    aim_mm, roll_deg = rng.uniform(-5, 5, 2) + optics.aim_mm, optics.roll_deg + rng.uniform(-2, 2)
    knocked, other = replace(optics, aim_mm=tuple(aim_mm), roll_deg=roll_deg), random_room(rng)
    lamp = {name: getattr(other, name) for name in ("brightness", "cast", "light_from_deg")}
    after_knock = Renderer(optics, renderer.room, rig.picture_seed)
    after_knock.knock(knocked)
    frames = {
        "knock": photo(after_knock),
        "lamp": photo(Renderer(optics, replace(renderer.room, **lamp), rig.picture_seed)),
    }
    plain_room = replace(renderer.room, grain=0.0)
    plain = Renderer(optics, plain_room, rig.picture_seed)
    clear_plain = photo(plain)
    relit = photo(Renderer(optics, replace(plain_room, **lamp), rig.picture_seed))
    wrong.append(("plain_lamp", not is_clear(relit, clear_plain)))
    for _ in SKINS:
        wrong += [
            ("matching_hand", is_clear(with_hand(renderer.room.table), clear)),
            ("plain_hand", is_clear(with_hand(renderer.room.table, plain), clear_plain)),
        ]
    table.board = replace(table.board, angle_deg=45, centre_mm=(5, -10))
    frames["board"] = photo()
    for cell, piece in enumerate(table.pieces[1:]):
        piece.at_mm = table.cell_centre(cell)
    frames["new_game"] = photo(after_knock)
    wrong += [("knocked_hand", is_clear(with_hand(skin, after_knock), clear)) for skin in SKINS]
    if rig.arm.servos:
        for skin in SKINS:
            place_mm = rng.uniform(-85, 85), rng.uniform(-45, 45)
            await halt_at(rig, arm.planner.stations.at(place_mm).above, config.design.tick_us)
            wrong += [
                ("halted", not is_clear(photo(), clear)),
                ("halted_hand", is_clear(with_hand(skin), clear)),
            ]
    return wrong + [(row, not is_clear(frame, clear)) for row, frame in frames.items()]


def measure() -> str:
    tried, wrong, arms = Counter(), Counter(), list(dict.fromkeys(ARMS))
    for number, arm in enumerate(islice(cycle(ARMS), RIGS)):
        for row, is_wrong in simulate(try_rig(RigSpec(SEED, number, arm=arm))):
            tried[row, arm] += 1
            wrong[row, arm] += is_wrong
    lines = [
        f"Simulated, on our own renderer: {RIGS} rooms, four skins, and an uncalibrated arm whose "
        "pose is unknown, as after a restart. Each picture is compared with a clear one. "
        "Once the arm is parked, the board's reader and a second check look as well; they are left "
        "out here. A false alarm costs an override. `python -m benchmarks resting_hands`",
        "",
        f"| Case | {' | '.join(arms)} |",
        "|---|" + "--:|" * len(arms),
    ]
    for row, title in ROWS.items():
        counts = (f"{wrong[row, arm]} of {tried[row, arm]}" * bool(tried[row, arm]) for arm in arms)
        lines.append(f"| {title} | {' | '.join(counts)} |")
    return "\n".join(lines) + "\n"
