"""Hands, arms, cables, cards, scribbles and bowls: what is neither board nor piece."""

from dataclasses import dataclass, replace

import numpy as np

from training.scene import colours
from training.scene.board import SIDE_PX, Board, Stroke
from training.scene.colours import one_of
from training.scene.pieces import Disc
from ttt_pi.vision.pieces.network import Kind


@dataclass(frozen=True, eq=False)
class Rod:
    """A capsule, as it appears."""

    ends: np.ndarray
    radius: float
    height: float
    colour: np.ndarray
    has_nail: bool = False
    is_hand: bool = False


@dataclass(frozen=True, eq=False)
class Slab:
    """A card, a strip of tape, an eraser or a phone."""

    centre: np.ndarray
    half: np.ndarray
    angle: float
    height: float
    colour: np.ndarray

    @property
    def corners(self) -> np.ndarray:
        steps = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * self.half
        return self.centre + steps @ np.array([_way(self.angle), _way(self.angle + np.pi / 2)])


@dataclass(frozen=True, eq=False)
class Bowl:
    centre: np.ndarray
    radius: float
    wall: float  # its thickness, seen from above
    colour: np.ndarray
    stones: list[Disc]


def _way(angle: float) -> np.ndarray:
    return np.array([np.cos(angle), np.sin(angle)])


def _reach(rng, board: Board) -> tuple[np.ndarray, float]:
    """A place on or near the board, and the way back from it to whoever is reaching."""
    low, high = (board.area + 0.5 * board.cell_px * np.array([[-1], [1]])).clip(8, SIDE_PX - 8)
    tip = low + rng.random(2) * (high - low)
    away = tip - board.area.mean(axis=0)
    return tip, np.arctan2(away[1], away[0]) + rng.normal(0, 0.8)


def random_hand(rng, board: Board) -> list[Rod]:
    """Pointing, pinching, spread or closed. The lowest rods come first."""
    tip, back = _reach(rng, board)
    mm = (
        board.cell_px / {"crossings": 22, "river": 38}.get(board.style, 32) * rng.uniform(0.7, 1.35)
    )
    colour = colours.skin(rng) if rng.random() < 0.85 else colours.anything(rng)
    if rng.random() < 0.12:  # skin can have the very colour of wood or card
        colour = board.paper * rng.uniform(0.75, 1.15, 3)
    along, aside = _way(back), _way(back + np.pi / 2) * rng.choice([-1, 1])
    height, length = rng.uniform(9, 35) * mm, rng.uniform(35, 80) * mm
    curled, spread, rods = rng.random() < 0.5, rng.uniform(-0.2, 0.3), []
    for finger in range(-1, 4):
        knuckle = tip + length * along + finger * 18 * mm * aside
        reach = length * (rng.uniform(0.2, 0.5) if curled else rng.uniform(0.75, 1.1))
        if finger < 0:  # the thumb
            knuckle, reach = knuckle + (35 * along - 8 * aside) * mm, rng.uniform(40, 80) * mm
        end = knuckle - reach * (along - (spread * finger + rng.normal(0, 0.08)) * aside)
        end = end if finger else tip
        joint = (end + knuckle) / 2 + rng.normal(0, 3 * mm) * aside
        radius = rng.uniform(7, 9.5) * mm
        rods.append(Rod(np.array([end, joint]), radius, height, colour, rng.random() < 0.6))
        rods.append(Rod(np.array([joint, knuckle]), 1.12 * radius, height + 2 * mm, colour))
    palm = tip + (length + 22 * mm) * along + 27 * mm * aside
    for side in (-12, 12):
        ends = palm + np.array([side * aside, 45 * along]) * mm
        rods.append(Rod(ends, 27 * mm, height + 4 * mm, colour))
    sleeve = colours.anything(rng) if rng.random() < 0.6 else colour
    rods.append(Rod(palm + np.outer([95, 400], along) * mm, 36 * mm, height + 9 * mm, sleeve))
    # Half the time it is the fingers that are over the board, and otherwise the rest.
    shift = rng.choice([0, 0, rng.uniform(0, 70), rng.uniform(0, 190)]) * mm * along
    return [replace(rod, ends=rod.ends - shift, is_hand=True) for rod in rods]


def random_rods(rng, board: Board) -> list[Rod]:
    """A robot's arm, a pen or a cable."""
    at, heading = _reach(rng, board)
    form, colour = one_of(rng, {"arm": 3, "pen": 2, "cable": 2}), colours.anything(rng)
    radius, count, length, bend = {
        "arm": (rng.uniform(0.25, 0.9), 3, rng.uniform(1, 4), 0.6),
        "pen": (rng.uniform(0.1, 0.25), 3, rng.uniform(0.5, 2), 0.0),
        "cable": (rng.uniform(0.06, 0.14), 16, 0.6, 0.25),
    }[form]
    radius, rods = radius * board.cell_px, []
    if form == "cable":
        at = at - _way(heading) * rng.uniform(0, 5) * board.cell_px
    for link in range(count):
        end = at + _way(heading) * length * board.cell_px
        height = radius + (form == "arm") * (10 + 3 * link)
        rods.append(Rod(np.array([at, end]), radius, height, colour))
        at, heading = end, heading + rng.normal(0, bend)
        if form != "cable" and rng.random() < 0.4:
            colour = colours.anything(rng)
    return rods


def random_slab(rng, board: Board) -> Slab:
    centre, angle = _reach(rng, board)
    half = board.cell_px * rng.choice([0.3, 0.6, 1.5]) * rng.uniform(0.7, 1.5, 2)
    is_like_paper = half.min() > 0.7 * board.cell_px and rng.random() < 0.3
    colour = board.paper * rng.uniform(0.85, 1.1) if is_like_paper else colours.anything(rng)
    return Slab(centre, half, angle, rng.choice([0.4, rng.uniform(0.5, 5)]), colour)


def random_scribble(rng, board: Board) -> Stroke:
    """Ink in a cell that is neither X nor O."""
    zigzag = np.column_stack([np.resize([-1, 1], 9), np.linspace(-1, 1, 9)]) * rng.uniform(
        0.5, 1, (9, 1)
    )
    triangle = np.array([(-1, 0.8), (1, 0.8), (0, -1), (-1, 0.8)])
    tick = np.array([(-0.9, 0), (-0.3, 0.9), (0.9, -1)])
    path = [zigzag, triangle, tick][rng.integers(3)] * rng.uniform(0.25, 0.38) * board.cell_px
    point = board.points[rng.integers(board.size**2)]
    return Stroke(point + path, rng.uniform(0.6, 2), colours.ink_on(rng, board.paper))


def random_bowl(rng, board: Board, stone: Disc) -> Bowl | None:
    """Beside the board, or with its lip over the edge."""
    radius = rng.uniform(1.7, 3.8) * board.cell_px
    for centre in rng.uniform(-20, SIDE_PX + 20, (60, 2)):
        gap = np.hypot(*(centre - centre.clip(*board.area)))
        if radius - 1.6 * board.cell_px < gap < radius + board.cell_px:
            wall = rng.uniform(0.1, 0.7) * board.cell_px
            reach, count = radius - wall - stone.radius, round(1.7 * (radius / stone.radius) ** 2)
            stones = [
                replace(
                    stone, centre=centre + reach * rng.random() ** 0.5 * _way(rng.uniform(0, 7))
                )
                for _ in range(count)
            ]
            colour = stone.colour * 0.8 if rng.random() < 0.3 else colours.anything(rng)
            return Bowl(centre, radius, wall, colour, stones if stone.kind != Kind.COLOURED else [])
    return None


def random_clutter(rng, board: Board) -> tuple[list[Slab], list[Rod]]:
    """Tape, trays, mats, screws and cables round the board."""
    slabs, rods = [], []
    for centre in rng.uniform(0, SIDE_PX, (rng.choice([0, 3, 10]), 2)):
        half = board.cell_px * rng.choice([0.35, 0.7, 2]) * np.exp(rng.normal(0, 0.4, 2))
        slabs.append(
            Slab(centre, half, rng.choice([0, rng.uniform(0, 7)]), 0, colours.anything(rng))
        )
    for start in rng.uniform(0, SIDE_PX, (rng.choice([0, 0, 3, 9]), 2)):
        is_screw = rng.random() < 0.4
        end = start + _way(rng.uniform(0, 7)) * (0.1 if is_screw else rng.uniform(22, 70))
        radius = rng.uniform(1, 2.6 if is_screw else 7)
        if min(map(board.cells_outside, np.linspace(start, end, 9))) * board.cell_px > radius + 3:
            rods.append(Rod(np.array([start, end]), radius, radius, colours.anything(rng)))
    return slabs, rods
