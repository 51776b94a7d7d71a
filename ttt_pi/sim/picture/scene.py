"""What the renderer draws.

The table is the plane z = 0, in millimetres. Seen from above, x runs right and y runs up the
picture, and angles are anticlockwise. Colours are BGR reflectances from 0 to 1.
"""

from dataclasses import dataclass

import numpy as np

Reflectance = tuple[float, float, float]
Point2 = tuple[float, float]
Point3 = tuple[float, float, float]

BLACK: Reflectance = (0.035, 0.035, 0.035)
WHITE: Reflectance = (0.84, 0.86, 0.86)
SKINS = ((0.42, 0.52, 0.70), (0.25, 0.36, 0.56), (0.12, 0.19, 0.33), (0.05, 0.08, 0.14))

PAPERS: dict[str, Reflectance] = {
    "yellow": (0.10, 0.62, 0.72),
    "orange": (0.08, 0.28, 0.78),
    "red": (0.09, 0.09, 0.65),
    "pink": (0.50, 0.40, 0.75),
    "green": (0.18, 0.42, 0.18),
    "blue": (0.58, 0.26, 0.07),
    "cyan": (0.65, 0.58, 0.25),
    "brown": (0.14, 0.27, 0.42),
    "grey": (0.36, 0.36, 0.36),
    "white": (0.78, 0.78, 0.78),
}
# What boards for stones are made of: the colour, and the most grain.
STONE_BOARDS: dict[str, tuple[Reflectance, float]] = {
    "wood": ((0.13, 0.36, 0.60), 0.12),
    "pale wood": ((0.42, 0.60, 0.72), 0.08),
    "paper": ((0.74, 0.77, 0.78), 0.0),
}


@dataclass(frozen=True)
class Board:
    centre_mm: Point2 = (0.0, 0.0)
    angle_deg: float = 0.0
    rows: int = 3
    columns: int = 3
    pitch_mm: float = 32.0
    line_mm: float = 2.0
    paper: Reflectance = (0.25, 0.6, 0.75)
    ink: Reflectance = (0.04, 0.04, 0.04)
    outer_line: bool = True  # without it, the card ends where the line would be
    margin_mm: float = 0.0  # of paper beyond the outer line
    wobble_mm: float = 0.0  # how far hand-drawn lines stray
    creases: int = 0
    on_crossings: bool = False  # rows and columns count playing points either way
    star_points: bool = False
    grain: float = 0.0  # the wood's figure, as a share of its reflectance
    row_pitch_mm: float | None = None  # where it is not `pitch_mm`
    has_river: bool = False  # and palaces: it is for xiangqi

    @property
    def pitches_mm(self) -> Point2:
        return self.pitch_mm, self.row_pitch_mm or self.pitch_mm


@dataclass(frozen=True)
class Face:
    """What is carved in the top of a xiangqi piece."""

    character: str
    ink: Reflectance
    turn_deg: float = 0.0
    boldness: float = 0.09  # a stroke's width, as a share of the character's
    has_ring: bool = False
    grain: float = 0.0
    paper: Reflectance | None = None  # if it is printed, and stuck on


@dataclass(frozen=True)
class Disc:
    """A playing piece."""

    centre_mm: Point2
    colour: Reflectance
    diameter_mm: float = 22.0
    height_mm: float = 4.0
    base_z_mm: float = 0.0  # above zero while it is carried
    gloss: float = 0.0  # from 0 (matt) to 1: how much more glare it catches than paper
    domed: bool = False
    roughness_mm: float = 0.0  # how far a hand-cut edge strays
    face: Face | None = None


@dataclass(frozen=True)
class Print:
    """A flat, sharp-edged circle: a dot on the calibration sheet, or a ring of the arm's flag.

    Prints at one height are painted in order, and hide whatever is lower.
    """

    centre_mm: Point3
    diameter_mm: float
    colour: Reflectance
    hole_mm: float = 0.0  # the inner diameter, for a ring
    slope: Point2 = (0.0, 0.0)  # how far it rises for a millimetre along x, and along y


@dataclass(frozen=True)
class Sheet:
    """A blank sheet of paper on the table, or a flat tray."""

    centre_mm: Point2
    size_mm: Point2
    angle_deg: float = 0.0
    colour: Reflectance = (0.85, 0.85, 0.85)


@dataclass(frozen=True)
class Limb:
    """A part of the robot's arm: a rod with round ends, which casts a shadow."""

    start_mm: Point3
    end_mm: Point3
    width_mm: float
    colour: Reflectance


@dataclass(frozen=True)
class Block:
    """A part of the robot's arm: a level box. Its ends are the middles of its top's end edges."""

    start_mm: Point3
    end_mm: Point3
    width_mm: float
    depth_mm: float  # from its top down
    colour: Reflectance

    def faces_mm(self) -> list[list[Point3]]:
        """The corners of its top, and of its bottom."""
        start, end = complex(*self.start_mm[:2]), complex(*self.end_mm[:2])
        aside = 0.5j * self.width_mm * (end - start) / abs(end - start)
        corners = start - aside, end - aside, end + aside, start + aside
        levels_mm = self.start_mm[2], self.start_mm[2] - self.depth_mm
        return [[(corner.real, corner.imag, z_mm) for corner in corners] for z_mm in levels_mm]


@dataclass(frozen=True)
class Hand:
    fingertip_mm: Point3
    from_deg: float  # the direction from the fingertip towards the elbow
    skin: Reflectance = (0.35, 0.45, 0.65)
    sleeve: Reflectance | None = None


@dataclass(frozen=True)
class Scene:
    board: Board | None = None
    sheet: Sheet | None = None
    discs: tuple[Disc, ...] = ()
    prints: tuple[Print, ...] = ()
    limbs: tuple[Limb | Block, ...] = ()
    hands: tuple[Hand, ...] = ()
    trays: tuple[Sheet, ...] = ()  # under the spares


Solid = Block | Disc | Limb | Print


def top_mm(solid: Solid) -> float:
    if isinstance(solid, Disc):
        return solid.base_z_mm + solid.height_mm
    if isinstance(solid, Block | Limb):
        return max(solid.start_mm[2], solid.end_mm[2])
    return solid.centre_mm[2]


def random_board(rng: np.random.Generator) -> Board:
    """A board to the contest's dimensions, on paper of a colour that a team might choose."""
    paper = list(PAPERS.values())[rng.integers(len(PAPERS))]
    return Board(paper=vary(paper, rng), margin_mm=float(rng.choice([0.0, 0.0, 2.0, 4.0])))


def random_stone_board(
    rng: np.random.Generator, size: int, pitch_mm: float, on_crossings: bool = True
) -> Board:
    """A bought or printed board for gomoku, with `size` playing points a side."""
    colour, most_grain = list(STONE_BOARDS.values())[rng.integers(len(STONE_BOARDS))]
    return Board(
        rows=size,
        columns=size,
        pitch_mm=pitch_mm,
        line_mm=rng.uniform(0.7, 1.2),
        paper=vary(colour, rng),
        margin_mm=rng.uniform(12, 16),
        on_crossings=on_crossings,
        star_points=on_crossings,
        grain=most_grain * rng.uniform(0.3, 1),
    )


def vary(colour: Reflectance, rng: np.random.Generator) -> Reflectance:
    """Another batch of the same colour."""
    blue, green, red = np.array(colour) * rng.uniform(0.85, 1.05) * rng.uniform(0.96, 1.04, 3)
    return float(blue), float(green), float(red)
