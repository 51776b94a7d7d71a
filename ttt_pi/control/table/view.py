"""The table as the robot saw it, in millimetres."""

from dataclasses import dataclass, field
from statistics import median_low

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.game.colour import EMPTY, Colour
from ttt_pi.game.kind import AnyGame
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import Point
from ttt_pi.vision.reading import Piece, Reading
from ttt_pi.words import Message

UNNAMED = "?"

PAST_LAST_PLACE = 1.5  # in pitches: a column that is laid by eye may run over


@dataclass(frozen=True)
class SeenPiece:
    colour: Colour
    at_mm: Point
    cell: int | None = None
    letter: str = field(default="", compare=False)  # which piece it is, if the tracker knows

    def name(self, game: AnyGame) -> str:
        if self.letter:
            return game.piece_name(self.letter)
        return Message("game.piece", side=game.side_name(self.colour))


@dataclass(frozen=True)
class TableView:
    cells: str  # each piece's side
    centres_mm: tuple[Point, ...]
    pieces: tuple[SeenPiece, ...]  # on the board and beside it
    angle_deg: float = 0.0
    rotation_assumed: bool = False
    shows_spares: bool = True  # not where a person is the arm, and finds their own

    @property
    def letters(self) -> str:
        """The board as it is tracked."""
        standing = {piece.cell: piece.letter or UNNAMED for piece in self.pieces}
        return "".join(standing.get(cell, EMPTY) for cell in range(len(self.cells)))

    def spares(self, colour: Colour) -> list[SeenPiece]:
        """From the arm's end."""
        beside = [piece for piece in self.pieces if piece.cell is None and piece.colour is colour]
        return sorted(beside, key=lambda piece: -piece.at_mm[1])

    def in_line(self, colour: Colour, layout: Layout) -> list[SeenPiece]:
        """The spares in their column or tray. Any other is a stray, or a trick of the light."""
        rows_mm = [y for _, y in layout.spare_places(colour)]
        beyond_mm = PAST_LAST_PLACE * layout.spare_pitch_mm
        low_mm, high_mm = min(rows_mm) - beyond_mm, max(rows_mm) + beyond_mm
        spares = [spare for spare in self.spares(colour) if low_mm < spare.at_mm[1] < high_mm]
        middle_mm = median_low(spare.at_mm[0] for spare in spares) if spares else 0.0
        reach_mm = (layout.spare_columns - 1) * layout.spare_pitch_mm + layout.piece_diameter_mm / 2
        return [spare for spare in spares if abs(spare.at_mm[0] - middle_mm) < reach_mm]


def view_of(
    reading: Reading, camera: CameraModel, layout: Layout, rotation_assumed: bool
) -> TableView:
    def located(piece: Piece) -> SeenPiece:
        x, y = camera.to_table(piece.centre_px, layout.piece_height_mm).tolist()
        return SeenPiece(piece.colour, (x, y), piece.cell)

    return TableView(
        cells=reading.cells,
        centres_mm=tuple((x, y) for x, y in camera.to_table(reading.centres_px, 0.0).tolist()),
        pieces=tuple(map(located, reading.pieces + reading.spares)),
        angle_deg=reading.angle_deg,
        rotation_assumed=rotation_assumed,
    )
