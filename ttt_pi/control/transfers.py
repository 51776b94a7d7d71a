"""Planning the next pick and place that brings the table nearer to the one that is wanted."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass

from ttt_pi.control.events import Code, NeedsHelpError
from ttt_pi.control.view import SeenPiece, TableView
from ttt_pi.game.colour import EMPTY, Colour
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import Point

ELBOW_ROOM_MM = 2.0  # between a piece being put down and its neighbours
COLUMN_STEP_MM = 2


@dataclass(frozen=True)
class Transfer:
    piece: SeenPiece
    to_mm: Point
    to_cell: int | None  # None beside the board


@dataclass(frozen=True)
class TransferPlanner:
    view: TableView
    layout: Layout
    why_unreachable: Callable[[Point], str | None]

    def next(
        self, wanted: str, tidy: Collection[int], rank: Callable[[SeenPiece], float]
    ) -> Transfer | None:
        """None if the board is as wanted and the pieces in the `tidy` cells are off the lines.

        `rank` orders the spares; among equals the nearest in the column is taken. One ranked
        below zero was named, and no other will do.
        """
        on_board = [piece for piece in self.view.pieces if piece.cell is not None]
        misplaced = [p for p in on_board if p.cell is not None and wanted[p.cell] != p.colour]
        for cell, colour in enumerate(wanted):
            if colour != EMPTY and self.view.cells[cell] == EMPTY:
                return self._fill(cell, Colour(colour), misplaced, rank)
        if misplaced:
            return Transfer(misplaced[0], self._free_place(misplaced[0]), None)
        for piece in on_board:
            if piece.cell in tidy and self._off_centre_mm(piece) > self.layout.margin_mm:
                return self._centred(piece)
        return None

    def _fill(
        self,
        cell: int,
        colour: Colour,
        misplaced: list[SeenPiece],
        rank: Callable[[SeenPiece], float],
    ) -> Transfer:
        to_mm = self.view.centres_mm[cell]
        sources = [piece for piece in misplaced if piece.colour is colour]
        piece = sources[0] if sources else self._spare(colour, to_mm, rank)
        for blocker in self._crowding(to_mm, piece):
            if blocker.cell is None:
                return Transfer(blocker, self._free_place(blocker), None)
            if self._off_centre_mm(blocker) > self.layout.margin_mm:
                return self._centred(blocker)
        return Transfer(piece, to_mm, cell)

    def _spare(self, colour: Colour, to_mm: Point, rank: Callable[[SeenPiece], float]) -> SeenPiece:
        spares = self.view.spares(colour)
        column = self.view.in_line(colour, self.layout)
        spares.sort(key=lambda s: (rank(s), s not in column, math.dist(s.at_mm, to_mm)))
        named = [spare for spare in spares if rank(spare) < 0]
        for spare in named or spares:
            if not self.why_unreachable(spare.at_mm):
                return spare
        cause = f" (it {self.why_unreachable(spares[0].at_mm)})" if spares else ""
        raise NeedsHelpError(
            Code.CANNOT_REACH,
            f"No spare {colour.word} piece is in the arm's reach{cause}. "
            "Put one in its column, then press GO.",
        )

    def _free_place(self, piece: SeenPiece) -> Point:
        """A drawn place in the piece's own column if one is free, else any gap in either."""
        places = self.layout.spare_places(piece.colour)
        x, top = places[0][0], round(places[0][1] + self.layout.spare_pitch_mm / 2)
        places += [(side, y) for side in (x, -x) for y in range(top, -top - 1, -COLUMN_STEP_MM)]
        # A cell's corner is the furthest that the board reaches from that cell's centre.
        off_board_mm = self.layout.pitch_mm / math.sqrt(2) + self.layout.piece_diameter_mm / 2
        for place in places:
            is_off_board = all(math.dist(place, c) > off_board_mm for c in self.view.centres_mm)
            if (
                is_off_board
                and not self._crowding(place, piece)
                and not self.why_unreachable(place)
            ):
                return place
        raise NeedsHelpError(
            Code.CANNOT_REACH, "There is no free place beside the board. Make room, then press GO."
        )

    def _crowding(self, place_mm: Point, carried: SeenPiece) -> list[SeenPiece]:
        apart_mm = self.layout.piece_diameter_mm + ELBOW_ROOM_MM
        others = (piece for piece in self.view.pieces if piece is not carried)
        return [piece for piece in others if math.dist(piece.at_mm, place_mm) < apart_mm]

    def _off_centre_mm(self, piece: SeenPiece) -> float:
        return math.dist(piece.at_mm, self._centred(piece).to_mm)

    def _centred(self, piece: SeenPiece) -> Transfer:
        assert piece.cell is not None
        return Transfer(piece, self.view.centres_mm[piece.cell], piece.cell)
