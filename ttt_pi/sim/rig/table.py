"""What really lies on the table."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ttt_pi.sim.picture.engraving import CAP
from ttt_pi.sim.picture.scene import (
    BLACK,
    PAPERS,
    WHITE,
    Board,
    Disc,
    Hand,
    Point2,
    Reflectance,
    Scene,
    Sheet,
    random_stone_board,
    vary,
)
from ttt_pi.sim.rig.drawing import TableSizes
from ttt_pi.sim.rig.sheet import A4_SHEET, mat_under
from ttt_pi.sim.rig.xiangqi_set import OPENING, XiangqiSet, side_of

USUAL_SIZES = TableSizes()
SIDES = {"B": -1, "W": 1}
SPARES = 5
TRAY_FROM_LINE_MM, TRAY_GAP_MM = 27.0, 6.0  # to the nearest stone's edge, and between stones
CAPTURED_ROWS, CAPTURED_GAP_MM = 8, 3.0  # from the board's border
TRAY_RIM_MM = 15.0  # beyond the stones' centres


@dataclass(eq=False)
class Piece:
    colour: str
    at_mm: Point2
    base_z_mm: float = 0.0
    has_steel: bool = True
    letter: str = ""  # which xiangqi piece it is
    turn_deg: float = 0.0
    leak: float = 0.0  # the share of picks at which a suction cup does not seal on it


@dataclass
class Table:
    board: Board
    piece_diameter_mm: float = 22.0
    pieces: list[Piece] = field(default_factory=list)
    hands: tuple[Hand, ...] = ()
    sheet: Scene = A4_SHEET
    shows_sheet: bool = False  # the calibration sheet lies where the board would
    tray_colour: Reflectance | None = None  # stones wait in trays, and pieces in bare columns
    sizes: TableSizes = USUAL_SIZES
    gloss: float = 0.0  # of the pieces
    xiangqi: XiangqiSet | None = None
    has_mat: bool = False  # under the contest's board

    def lay(self, other: "Table") -> None:
        """Swaps the board and its pieces for another game's."""
        self.board, self.piece_diameter_mm = other.board, other.piece_diameter_mm
        self.tray_colour, self.xiangqi = other.tray_colour, other.xiangqi
        self.pieces.clear()

    @property
    def is_large(self) -> bool:
        """Pieces stand close beside such a board, so it can hardly be turned."""
        return bool(self.tray_colour or self.xiangqi)

    @property
    def piece_height_mm(self) -> float:
        if self.xiangqi:
            return self.xiangqi.sizes.piece_height_mm
        return self.sizes.stone_height_mm if self.tray_colour else self.sizes.piece_height_mm

    @property
    def cell_count(self) -> int:
        return self.board.rows * self.board.columns

    def spare_places(self, colour: str) -> list[Point2]:
        """From the arm's end."""
        board, rows = self.board, SPARES
        columns_mm, pitch_mm = [self.sizes.spare_distance_mm], self.sizes.spare_pitch_mm
        if self.tray_colour:
            border_mm = (board.columns - board.on_crossings) * board.pitch_mm / 2
            inner_mm = border_mm + TRAY_FROM_LINE_MM + self.piece_diameter_mm / 2
            rows, pitch_mm = max(board.rows - 3, 3), self.piece_diameter_mm + TRAY_GAP_MM
            columns_mm = [inner_mm, inner_mm + pitch_mm]
        elif self.xiangqi:
            edge_mm = (board.columns - 1) * board.pitch_mm / 2 + self.xiangqi.sizes.border_mm
            inner_mm = edge_mm + CAPTURED_GAP_MM + self.piece_diameter_mm / 2
            rows, pitch_mm = CAPTURED_ROWS, self.piece_diameter_mm + TRAY_GAP_MM
            columns_mm = [inner_mm, inner_mm + pitch_mm]
        return [
            (SIDES[colour] * x, ((rows - 1) / 2 - row) * pitch_mm)
            for row in range(rows)
            for x in columns_mm
        ]

    def starting_pieces(self) -> list[Piece]:
        """Exactly in their places: xiangqi's on the board, and any other game's beside it."""
        if self.xiangqi:
            standing = ((cell, letter) for cell, letter in enumerate(OPENING) if letter != ".")
            return [self.lettered(letter, self.cell_centre(cell)) for cell, letter in standing]
        return [Piece(colour, place) for colour in SIDES for place in self.spare_places(colour)]

    def lettered(self, letter: str, at_mm: Point2) -> Piece:
        assert self.xiangqi is not None
        has_steel, leak = self.xiangqi.has_steel, self.xiangqi.leak
        return Piece(side_of(letter), at_mm, has_steel=has_steel, letter=letter, leak=leak)

    def test_piece(self) -> Piece:
        """For calibration: a black one, or a xiangqi piece under its paper cap."""
        if self.xiangqi:
            return Piece("B", (0.0, 0.0), has_steel=self.xiangqi.has_steel, letter=CAP)
        return Piece("B", (0.0, 0.0))

    def cell_centre(self, cell: int) -> Point2:
        board = self.board
        row, column = divmod(cell, board.columns)
        across, up = column - (board.columns - 1) / 2, (board.rows - 1) / 2 - row
        offset_mm = complex(across * board.pitch_mm, up * board.pitches_mm[1])
        point = complex(*board.centre_mm) + offset_mm * self._turn
        return point.real, point.imag

    def cell_at(self, point_mm: Point2) -> int | None:
        across, down = self._in_cells(point_mm)
        if 0 <= across < self.board.columns and 0 <= down < self.board.rows:
            return int(down) * self.board.columns + int(across)
        return None

    def touches_line(self, point_mm: Point2) -> bool:
        """Whether a piece centred there overlaps the black of any line."""
        board = self.board
        if board.on_crossings:
            return False  # stones belong on the lines
        across, down = self._in_cells(point_mm)
        outside = math.hypot(
            max(0, -across, across - board.columns), max(0, -down, down - board.rows)
        )
        nearest = outside or min(abs(across - round(across)), abs(down - round(down)))
        return nearest * board.pitch_mm <= (self.piece_diameter_mm + board.line_mm) / 2

    def piece_in(self, cell: int) -> Piece | None:
        return next((piece for piece in self.pieces if self.cell_at(piece.at_mm) == cell), None)

    def spares(self, colour: str) -> list[Piece]:
        """From the arm's end."""
        beside = [p for p in self.pieces if p.colour == colour and self.cell_at(p.at_mm) is None]
        return sorted(beside, key=lambda piece: -piece.at_mm[1])

    @property
    def cells(self) -> str:
        """Each piece's letter, or if it has none, its colour."""
        names = {self.cell_at(p.at_mm): p.letter or p.colour for p in reversed(self.pieces)}
        return "".join(names.get(cell, ".") for cell in range(self.cell_count))

    def scene(self) -> Scene:
        discs = tuple(
            Disc(
                piece.at_mm,
                self.xiangqi.body if self.xiangqi else BLACK if piece.colour == "B" else WHITE,
                self.piece_diameter_mm,
                self.piece_height_mm,
                piece.base_z_mm,
                self.gloss,
                face=self.xiangqi.face(piece.letter, piece.turn_deg) if self.xiangqi else None,
            )
            for piece in self.pieces
        )
        if self.shows_sheet:
            return replace(self.sheet, discs=discs, hands=self.hands)
        if self.has_mat and not self.is_large:
            mat = mat_under([self.spare_places(colour) for colour in SIDES], self.piece_diameter_mm)
            return replace(mat, board=self.board, discs=discs, hands=self.hands)
        return Scene(board=self.board, trays=self._trays(), discs=discs, hands=self.hands)

    def _trays(self) -> tuple[Sheet, ...]:
        if not self.tray_colour:
            return ()
        trays = []
        for colour in SIDES:
            (inner, top), *_, (outer, bottom) = self.spare_places(colour)
            size_mm = (abs(outer - inner) + 2 * TRAY_RIM_MM, top - bottom + 2 * TRAY_RIM_MM)
            trays.append(Sheet(((inner + outer) / 2, 0.0), size_mm, colour=self.tray_colour))
        return tuple(trays)

    @property
    def _turn(self) -> complex:
        angle = math.radians(self.board.angle_deg)
        return complex(math.cos(angle), math.sin(angle))

    def _in_cells(self, point_mm: Point2) -> Point2:
        """A point in pitches from the board's top left corner: across, then down."""
        board = self.board
        local = (complex(*point_mm) - complex(*board.centre_mm)) / self._turn
        across_mm, down_mm = board.pitches_mm
        return local.real / across_mm + board.columns / 2, board.rows / 2 - local.imag / down_mm


def random_stone_table(
    rng: np.random.Generator, size: int, pitch_mm: float, sizes: TableSizes = USUAL_SIZES
) -> Table:
    """A gomoku board, and trays of a colour that both kinds of stone show on."""
    felt = PAPERS[str(rng.choice(["green", "blue", "brown", "grey", "red"]))]
    board = random_stone_board(rng, size, pitch_mm, sizes.stones_on_crossings)
    return Table(board, sizes.stone_diameter_mm, tray_colour=vary(felt, rng), sizes=sizes)
