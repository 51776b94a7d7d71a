"""Beside the board: which spare to take, and where to put a piece that leaves the board."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ttt_pi.control.events import Code, NeedsHelpError
from ttt_pi.control.table.view import SeenPiece, TableView
from ttt_pi.game.colour import Colour
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import Point

Rank = Callable[[SeenPiece], float]

ELBOW_ROOM_MM = 2.0  # between a piece being put down and its neighbours
COLUMN_STEP_MM = 2


@dataclass(frozen=True)
class Spares:
    view: TableView
    layout: Layout
    why_unreachable: Callable[[Point], str | None]

    def take(self, colour: Colour, to_mm: Point, rank: Rank) -> SeenPiece:
        """`rank` orders the spares; among equals the nearest in the column is taken.

        One ranked below zero was named, and no other will do.
        """
        if not self.view.shows_spares:
            return SeenPiece(colour, self.layout.spare_places(colour)[0])
        spares, in_line = self.view.spares(colour), self.view.in_line(colour, self.layout)
        spares.sort(key=lambda s: (rank(s), s not in in_line, math.dist(s.at_mm, to_mm)))
        named = [spare for spare in spares if rank(spare) < 0]
        for spare in named or spares:
            if not self.why_unreachable(spare.at_mm):
                return spare
        cause = f" (it {self.why_unreachable(spares[0].at_mm)})" if spares else ""
        fix = "Fill its tray, in one layer" if self.layout.has_trays else "Put one in its column"
        raise NeedsHelpError(
            Code.CANNOT_REACH,
            f"No spare {colour.word} piece is in the arm's reach{cause}. {fix}, then press GO.",
        )

    def free_place(self, piece: SeenPiece) -> Point:
        """A drawn place on the piece's own side if one is free, else any gap in a column."""
        places = self.layout.spare_places(piece.colour)
        if not self.view.shows_spares:
            return places[0]
        x, top = places[0][0], round(places[0][1] + self.layout.spare_pitch_mm / 2)
        if not self.layout.has_trays:
            places += [(side, y) for side in (x, -x) for y in range(top, -top - 1, -COLUMN_STEP_MM)]
        # A cell's corner is the furthest that the board reaches from that cell's centre.
        off_board_mm = self.layout.pitch_mm / math.sqrt(2) + self.layout.piece_diameter_mm / 2
        for place in places:
            is_off_board = all(math.dist(place, c) > off_board_mm for c in self.view.centres_mm)
            if is_off_board and not self.crowding(place, piece) and not self.why_unreachable(place):
                return place
        fix = f"Empty the {piece.colour.word} tray" if self.layout.has_trays else "Make room"
        raise NeedsHelpError(
            Code.CANNOT_REACH, f"There is no free place beside the board. {fix}, then press GO."
        )

    def crowding(self, place_mm: Point, carried: SeenPiece) -> list[SeenPiece]:
        apart_mm = self.layout.piece_diameter_mm + ELBOW_ROOM_MM
        others = (piece for piece in self.view.pieces if piece is not carried)
        return [piece for piece in others if math.dist(piece.at_mm, place_mm) < apart_mm]
