"""Simulated stills of large boards, under the robot's camera or anyone's, with the truth."""

import math
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.vision.scenes import SKINS, SLEEVES, cell_mm
from ttt_pi.grid import Grid
from ttt_pi.sim.picture.optics import Optics, random_optics, tilted_position_mm
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import TABLES, Room, random_room
from ttt_pi.sim.picture.scene import (
    BLACK,
    WHITE,
    Board,
    Disc,
    Hand,
    Scene,
    Sheet,
    random_stone_board,
    vary,
)
from ttt_pi.vision.reading import Frame

RIG_SCALE = 1.8  # how much further the camera is from a 15 × 15 board than from the contest's
TRAY_COLUMNS_MM = (36, 60)  # outside the outer line
TRAY_ROWS, TRAY_PITCH_MM = 12, 22


@dataclass(frozen=True)
class Setting:
    scene: Scene
    optics: Optics
    room: Room
    stones: dict[int, Disc]  # by playing point, in the board's own numbering
    spares: tuple[Disc, ...] = ()

    @property
    def grid(self) -> Grid:
        return Grid(self.scene.board.rows, self.scene.board.columns)

    @property
    def centres_px(self) -> np.ndarray:
        points = range(self.grid.cell_count)
        return self.optics.project([(*cell_mm(self.scene.board, point), 0) for point in points])

    def frame(self, seed: int) -> Frame:
        renderer = Renderer(self.optics, self.room, seed)
        exposure, gains = renderer.meter(self.scene)
        return renderer.render(self.scene, exposure=exposure, colour_gains=gains)


def random_rig(
    seed: int, size: int = 15, on_crossings: bool = True, full: float | None = None
) -> Setting:
    """The robot's table: flat 18 × 4 mm discs up to 3 mm off their points, and two trays.

    `full` is the share of the points that have stones; by default, up to 60%.
    """
    rng = np.random.default_rng([8, seed])
    pitch_mm = rng.uniform(20, 24) if on_crossings else rng.uniform(22, 24)
    board = random_stone_board(rng, size, pitch_mm, on_crossings)
    board = replace(board, angle_deg=rng.uniform(-2, 2))
    optics, scale = random_optics(rng), RIG_SCALE if size > 7 else 1
    optics = replace(
        optics,
        position_mm=tuple(scale * np.array(optics.position_mm)),
        aim_mm=tuple(scale * np.array(optics.aim_mm)),
    )
    gloss = rng.uniform(0, 0.6)
    black, white = (Disc((0, 0), vary(c, rng), 18, 4, gloss=gloss) for c in (BLACK, WHITE))
    share = rng.uniform(0, 0.6)
    stones = _play(
        rng, board, black, white, share if full is None else full, 3.0 if on_crossings else 2.0
    )
    half_mm, rows = (size - on_crossings) * pitch_mm / 2, min(TRAY_ROWS, size)
    trays, spares = [], []
    for side, disc in ((-1, black), (1, white)):
        colour = vary(list(TABLES.values())[rng.integers(len(TABLES))], rng)
        trays.append(Sheet((side * (half_mm + 48), 0), (52, rows * TRAY_PITCH_MM + 6), 0, colour))
        for out_mm in TRAY_COLUMNS_MM:
            for row in np.flatnonzero(rng.random(rows) < 0.8):
                at = side * (half_mm + out_mm), (row - (rows - 1) / 2) * TRAY_PITCH_MM
                spares.append(replace(disc, centre_mm=tuple(at + rng.uniform(-2, 2, 2))))
    room = replace(random_room(rng), clear_mm=(half_mm + 20, half_mm + 20))
    scene = Scene(board, discs=(*stones.values(), *spares), trays=tuple(trays))
    return Setting(scene, optics, room, stones, tuple(spares))


def random_snapshot(seed: int) -> Setting:
    """Anyone's photo: any size, turn and tilt to 45°, with glossy domed stones that may touch."""
    rng = np.random.default_rng([9, seed])
    size = int(rng.choice([rng.integers(4, 20), 9, 13, 15, 19]))
    on_crossings = bool(rng.random() < 0.75)
    board = random_stone_board(rng, size, 23.0, on_crossings)
    board = replace(board, angle_deg=rng.uniform(-180, 180), wobble_mm=rng.choice([0, 0, 0.5]))
    diameter_mm = rng.uniform(18, 22.5) if on_crossings else rng.uniform(15, 20)
    shape = {"height_mm": rng.uniform(3, 6), "gloss": rng.uniform(0, 0.8), "domed": True}
    black, white = (Disc((0, 0), vary(c, rng), diameter_mm, **shape) for c in (BLACK, WHITE))
    stones = _play(rng, board, black, white, rng.uniform(0, 0.7), 2.0)
    half_mm = (size - on_crossings) * 23.0 / 2 + 14
    room = replace(random_room(rng), clear_mm=(half_mm, half_mm))
    scene = Scene(board, discs=tuple(stones.values()))
    return Setting(scene, _framing(rng, board, half_mm), room, stones)


def with_hand(setting: Setting, seed: int) -> Setting:
    """A hand reaches in, with its fingertip over a playing point."""
    rng = np.random.default_rng([10, seed])
    x, y = cell_mm(setting.scene.board, int(rng.integers(setting.grid.cell_count)))
    from_deg = math.degrees(math.atan2(y, x)) + rng.uniform(-50, 50)
    # The finger is aimed along the line of sight, so that it hides the point from the camera.
    eye, z_mm = np.array(setting.optics.position_mm), rng.uniform(8, 30)
    past = 8 * np.array([math.cos(math.radians(from_deg)), math.sin(math.radians(from_deg)), 0])
    tip = np.array([x, y, 0]) + (eye - (x, y, 0)) * z_mm / eye[2] - past
    skin, sleeve = vary(SKINS[rng.integers(len(SKINS))], rng), SLEEVES[rng.integers(len(SLEEVES))]
    hand = Hand(tuple(tip.tolist()), from_deg, skin, sleeve)
    return replace(setting, scene=replace(setting.scene, hands=(hand,)))


def _play(rng, board: Board, black: Disc, white: Disc, share: float, off_mm: float) -> dict:
    """Stones in clusters, as games leave them, with a few anywhere. None overlaps another."""
    points = np.argwhere(np.ones((board.rows, board.columns)))
    fights = rng.uniform(0, board.rows - 1, (3, 1, 2))
    away = np.linalg.norm(points - fights, axis=2).min(axis=0) + rng.exponential(2, len(points))
    away[rng.random(len(points)) < 0.04] = 0
    stones: dict[int, Disc] = {}
    for point in np.argsort(away)[: round(share * len(points))].tolist():
        others = np.reshape([stone.centre_mm for stone in stones.values()], (-1, 2))
        for _ in range(20):
            bearing, reach_mm = rng.uniform(0, math.tau), off_mm * math.sqrt(rng.random())
            at = cell_mm(board, point, reach_mm * np.array([math.cos(bearing), math.sin(bearing)]))
            if (np.linalg.norm(others - at, axis=1) >= black.diameter_mm).all():
                stones[point] = replace(black if rng.random() < 0.5 else white, centre_mm=at)
                break
    return stones


def _framing(rng, board: Board, half_mm: float) -> Optics:
    """Steps back until the whole board is in view, and then a little further."""
    size_px = [(640, 480), (800, 600), (720, 960), (1280, 960)][rng.integers(4)]
    tilt_deg, towards = rng.uniform(0, 45), rng.uniform(0, math.tau)
    lens = {"focal_px": max(size_px) * rng.uniform(0.75, 1.2), "k1": rng.uniform(-0.1, 0.02)}
    square = replace(board, rows=2, columns=2, pitch_mm=2 * half_mm)
    corners = [(*cell_mm(square, corner), 0) for corner in range(4)]
    height_mm, spare = 2 * half_mm, rng.uniform(0, 0.1) * np.array(size_px)
    while True:
        position_mm = tilted_position_mm((0, 0), height_mm, tilt_deg, towards)
        optics = Optics(position_mm, roll_deg=math.degrees(towards), size_px=size_px, **lens)
        pixels = optics.project(corners)
        if ((pixels > spare) & (pixels < size_px - spare)).all():
            return optics
        height_mm *= 1.03
