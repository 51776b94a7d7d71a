"""Simulated sequences on the reference rig: does the watcher see hands, and only hands?"""

import math
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.vision.scenes import SKINS, SLEEVES, cell_mm
from ttt_pi.sim.picture.optics import random_optics
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import random_room, random_shade
from ttt_pi.sim.picture.scene import BLACK, WHITE, Disc, Hand, Limb, Scene, random_board, vary
from ttt_pi.vision.reading import Frame, Sight
from ttt_pi.vision.watcher import Watcher

SPARES = tuple(
    Disc((x_mm, 28 * slot), colour)
    for x_mm, colour in ((-85, BLACK), (85, WHITE))
    for slot in range(-2, 3)
)


class Bench:
    """A cheap camera over the contest's table, in a random room, with a watcher on it."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = np.random.default_rng([6, seed])
        self.seed = seed
        self.renderer = Renderer(random_optics(rng), random_room(rng), seed)
        self.scene = Scene(board=random_board(rng), discs=SPARES)
        self.watcher = Watcher()
        self.meter()

    def meter(self) -> None:
        self.exposure, self.gains = self.renderer.meter(self.scene)

    def frame(self) -> Frame:
        return self.renderer.render(
            self.scene, time_s=self.rng.random(), exposure=self.exposure, colour_gains=self.gains
        )

    def see(self, **changes) -> Sight:
        self.scene = replace(self.scene, **changes)
        return self.watcher.see(self.frame())

    def relight(self, **changes) -> None:
        self.renderer.room = replace(self.renderer.room, **changes)

    def hand(self, tip_mm, from_deg: float) -> Hand:
        skin, sleeve = (kinds[self.rng.integers(len(kinds))] for kinds in (SKINS, SLEEVES))
        return Hand((*tip_mm, 12), from_deg, vary(skin, self.rng), sleeve)


def sees_a_hand_beside_the_board(seed: int) -> bool:
    """Whether a still hand is outlined, at least up to its knuckles, and is gone when it leaves."""
    bench = Bench(seed)
    bench.see()
    bearing = bench.rng.uniform(-math.pi, 0)
    towards = np.array([math.cos(bearing), math.sin(bearing)])
    hand = bench.hand(towards * (58 / np.abs(towards).max()), math.degrees(bearing))
    sight = [bench.see(hands=(hand,)) for _ in range(3)][-1]
    tip_px = tuple(bench.renderer.optics.project([hand.fingertip_mm])[0])
    gaps_px = [-cv2.pointPolygonTest(np.float32(o), tip_px, True) for o in sight.intruders_px]
    return min(gaps_px, default=math.inf) < 90 and not bench.see(hands=()).intruders_px


def false_alarms(seed: int) -> list[str]:
    """The harmless events, of eight, after which the watcher reported an intruder."""
    bench, alarms = Bench(seed), []
    rng, room, board = bench.rng, bench.renderer.room, bench.scene.board

    def check(event: str, **changes) -> None:
        if bench.see(**changes).intruders_px or bench.see().intruders_px:
            alarms.append(event)

    check("nothing")
    moved = tuple(
        replace(disc, centre_mm=cell_mm(board, cell)) for cell, disc in enumerate(SPARES[3:7])
    )
    check("pieces moved", discs=SPARES[:3] + moved + SPARES[7:])
    check("board moved", board=replace(board, centre_mm=(7, -9), angle_deg=25), discs=SPARES)
    bench.relight(shades=(random_shade(rng),))
    check("shadow")
    check("shadow of the arm", limbs=(Limb((-90, 190, 60), (40, 190, 60), 30, BLACK),))
    bench.relight(brightness=room.brightness * 0.4)
    check("dimmed")
    bench.relight(brightness=0.002)
    bench.see()
    bench.meter()
    bench.relight(brightness=room.brightness)
    bench.see()
    bench.meter()
    check("lights off and on")
    optics = bench.renderer.optics
    knocked = replace(optics, aim_mm=tuple(optics.aim_mm + rng.uniform(-5, 5, 2)))
    bench.renderer.knock(knocked)
    check("camera knocked")
    return alarms
