"""The hand guard alone: a simulated arm's real moves, drawn again in many rooms with every skin.

python -m benchmarks.guard [--arm scara] [--stones 15] [--rooms 60] [--seed 0]
"""

import argparse
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from unittest import mock

import numpy as np

from tests.support.rigs import bench
from ttt_pi.control.body import lookout
from ttt_pi.motion.layout import WORK_AREA_MARGIN_MM
from ttt_pi.sim.clock import simulate
from ttt_pi.sim.person import REACH_S, SKINS
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import TABLES, random_room
from ttt_pi.sim.picture.scene import Hand, vary
from ttt_pi.sim.referees.safety import BEYOND_PIECES_MM, HALT_WITHIN_S
from ttt_pi.sim.rig.camera import FRAME_S, UNIT_EXPOSURE_US, Exposure
from ttt_pi.sim.rig.mounting import furnished
from ttt_pi.sim.rig.whole import RigSpec
from ttt_pi.vision.hands.guard import HandGuard

LAST_LOOKS = 3  # no hand enters so late that the move ends before it is due to be seen


@dataclass
class Move:
    before: Exposure
    settings: tuple  # what the guard was given, after the frame
    looks: list = field(default_factory=list)  # each exposure, and the arm's poses


async def record(spec):
    """What the guard is given while a calibrated arm clears the board."""
    moves, exposures, pixels = [], [], Exposure.pixels

    async def noting(exposure):
        exposures[:] = [replace(exposure, renderer=None)]
        return await pixels(exposure)

    class Witness:
        is_doubtful = False

        def __init__(self, before, *settings):
            moves.append(Move(exposures[0], settings))

        def sees_hand(self, frame, arms_mm):
            moves[-1].looks.append((exposures[0], arms_mm))

    async with bench(spec) as b:
        await b.referee.calibrate()
        with (
            mock.patch.object(Exposure, "pixels", noting),
            mock.patch.object(lookout, "HandGuard", Witness),
        ):
            await b.person.set_out_pieces()
            await b.person.arrange("BWBWBWBWB")
            await b.person.select_mode("clear")
            await b.go()
        return b.rig, moves


def film(renderer, move, exposure, hand=None):
    exposed, gains = renderer.meter(move.before.closed)
    settings = {"ExposureTime": UNIT_EXPOSURE_US, "AnalogueGain": exposed, "ColourGains": gains}
    hands = (hand,) if hand else ()
    opened, closed = (replace(scene, hands=hands) for scene in (exposure.opened, exposure.closed))
    return Exposure(renderer, opened, closed, exposure.time_s, settings).draw()


def delay_s(guard, renderer, move, first, skin, rng):
    """From a fingertip's entering the work area, out of nowhere, to the frame that shows it."""
    width, depth = move.settings[2]
    edge_y = WORK_AREA_MARGIN_MM - BEYOND_PIECES_MM - depth
    x, y = rng.uniform(25 - width, width - 25), edge_y + rng.uniform(20, 100)
    last_clear = move.looks[first - 1][0] if first else move.before
    entered_s = rng.uniform(last_clear.time_s, move.looks[first][0].time_s)
    for exposure, arms_mm in move.looks[first:]:
        since_s = exposure.time_s - entered_s
        hand = Hand((x, np.interp(since_s, (0, REACH_S), (edge_y, y)), 8.0), -80.0, skin)
        if guard.sees_hand(film(renderer, move, exposure, hand), arms_mm):
            return since_s + FRAME_S
    return np.inf


def try_room(renderer, move, rng):
    """Returns whether the arm alone set off the guard, and the delay for each skin."""
    guard = HandGuard(film(renderer, move, move.before), *move.settings)
    entries = rng.integers(len(move.looks) - LAST_LOOKS, size=len(SKINS))
    was_false, delays_s = False, []
    for look, (exposure, arms_mm) in enumerate(move.looks):
        for skin in np.flatnonzero(entries == look):
            delays_s.append(delay_s(deepcopy(guard), renderer, move, look, SKINS[skin], rng))
        was_false |= guard.sees_hand(film(renderer, move, exposure), arms_mm)
    return was_false, delays_s


def main(options):
    board = (options.stones, 22.0) if options.stones else None
    rig, moves = simulate(record(RigSpec(options.seed, arm=options.arm, stone_board=board)))
    rng, false_alarms, delays_s = np.random.default_rng(options.seed), 0, []
    for colour in islice(cycle(TABLES.values()), options.rooms):
        room = furnished(replace(random_room(rng), table=vary(colour, rng)), rig.build, rig.table)
        renderer = Renderer(rig.wear.optics, room, int(rng.integers(2**31)))
        was_false, delays = try_room(renderer, rng.choice(moves), rng)
        false_alarms += was_false
        delays_s += delays
    late = sum(delay > HALT_WITHIN_S["hand"] for delay in delays_s)
    print(f"{options.arm} (simulated): a false alarm in {false_alarms} of {options.rooms} moves")
    print(f"{late} of {len(delays_s)} hands seen late or never", end="; ")
    print(f"median {np.median(delays_s):.2f} s, longest {max(delays_s):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arm", default="scara")
    parser.add_argument("--stones", type=int, help="the size of a gomoku board to play on")
    parser.add_argument("--rooms", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    main(parser.parse_args())
