"""The sprung electromagnet or suction cup, and all that happens between it and the pieces."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from ttt_pi.sim.picture.scene import Point2
from ttt_pi.sim.rig.table import Piece, Table

DIAMETER_MM = 20.0
GRIP_S, RELEASE_S = 0.05, 0.08
GRIP_ABOVE_MM, GRIP_BESIDE_MM = 1.5, 6.0
BOUNCE_PER_MM = 0.25  # extra scatter for each millimetre that a piece falls
PUMP_GRIP_S, PUMP_RELEASE_S = 0.4, 0.5
SEALS_ABOVE_MM = 0.3  # a cup must touch, where a magnet reaches
DRAGS_WITHIN_MM = 8.0  # from the edge of the piece that is gripped
SLACK_MM = 1e-6


@dataclass
class Placement:
    """One piece's journey, from the moment it leaves the table."""

    piece: Piece
    from_mm: Point2
    contact_mm: Point2 | None = None  # where it first came down
    touched_line: bool = False
    released_at_s: float | None = None


def _point(at: complex) -> Point2:
    return at.real, at.imag


class Magnet:
    def __init__(self, table: Table, scatter_mm: float, rng: np.random.Generator) -> None:
        self.grip_s, self.release_s = GRIP_S, RELEASE_S
        self.is_suction = False
        self.centring = 0.0  # the share of the way to its axis that it pulls a piece
        self.drag_mm = 0.0  # how far it pulls a close neighbour
        self.is_on = False
        self.is_weak = self.is_sticky = False
        self.longest_on_s = 0.0
        self.picked_while_holding = False
        self.switched_at_s = -math.inf
        self.held: Piece | None = None
        self.tip_z_mm = math.inf  # where the spring lets the tip be
        self.placements: list[Placement] = []
        self.pushed: set[Piece] = set()
        self.pushed_onto_line: set[Piece] = set()
        self._table = table
        self._scatter_mm = scatter_mm
        self._rng = rng
        self._grip = 0j  # the piece's centre, in the tool's frame
        self._grip_deg = 0.0  # and its angle
        self._leaked_at_s: float | None = None  # when the pump was started for a pick that failed
        self._journey: Placement | None = None

    def switch(self, on: bool, now_s: float) -> None:
        if on != self.is_on:
            self.picked_while_holding |= on and self.held is not None
            if not on:
                self.longest_on_s = max(self.longest_on_s, now_s - self.switched_at_s)
            self.is_on, self.switched_at_s = on, now_s

    def listen(self, now_s: float) -> None:
        """Once in each period of the servos' pulses, which mean nothing to a magnet."""

    def is_changing(self, now_s: float) -> bool:
        return now_s - self.switched_at_s <= 2 * max(self.grip_s, self.release_s)

    def move_to(self, tip_mm: complex, free_z_mm: float, heading: float, now_s: float) -> None:
        """Follows the arm, which would put the tip at `free_z_mm` if nothing were under it."""
        turn = cmath.rect(1, heading)
        if self.held:
            if self.held.letter:
                self.held.turn_deg = self._grip_deg + math.degrees(heading)
            self._carry(self.held, tip_mm + self._grip * turn, free_z_mm)
            if not (self.is_on or self.is_sticky) and now_s - self.switched_at_s >= self.release_s:
                self.let_go(now_s)
            return
        self.tip_z_mm = max(free_z_mm, self._lowest_tip_mm(tip_mm, turn, free_z_mm))
        if self.is_on and now_s - self.switched_at_s >= self.grip_s:
            self._try_to_grip(tip_mm, turn)

    def let_go(self, now_s: float) -> None:
        piece, self.held = self.held, None
        if piece is None:
            return
        spread_mm = self._scatter_mm + BOUNCE_PER_MM * piece.base_z_mm
        landing = complex(*piece.at_mm) + complex(*self._rng.normal(0, spread_mm, 2))
        piece.base_z_mm = 0.0
        self._touch_down(piece)
        piece.at_mm = _point(landing)
        self._touch_down(piece)
        self._floor_under(landing, self._table.piece_diameter_mm, 0.0, 0.0, but=piece)
        if self._journey:
            self._journey.released_at_s = now_s
        self._journey = None

    def _lowest_tip_mm(self, tip_mm: complex, turn: complex, free_z_mm: float) -> float:
        return self._floor_under(tip_mm, DIAMETER_MM, self.tip_z_mm, free_z_mm)

    def _try_to_grip(self, tip_mm: complex, turn: complex) -> None:
        gap_mm = self.tip_z_mm - self._table.piece_height_mm
        is_near = gap_mm <= (SEALS_ABOVE_MM if self.is_suction else GRIP_ABOVE_MM)
        if self.is_weak or not is_near or self._leaked_at_s == self.switched_at_s:
            return
        for piece in self._table.pieces:
            offset = complex(*piece.at_mm) - tip_mm
            if abs(offset) > GRIP_BESIDE_MM or not (piece.has_steel or self.is_suction):
                continue
            if self.is_suction and piece.leak and self._rng.random() < piece.leak:
                self._leaked_at_s = self.switched_at_s
                return
            self._take(piece, offset / turn * (1 - self.centring), turn)
            self._drag_neighbours(piece)

    def _take(self, piece: Piece, grip: complex, turn: complex) -> None:
        self.held, self._journey, self._grip = piece, None, grip
        self._grip_deg = piece.turn_deg - math.degrees(cmath.phase(turn))

    def _drag_neighbours(self, held: Piece) -> None:
        for piece in self._table.pieces:
            towards = complex(*held.at_mm) - complex(*piece.at_mm)
            gap_mm = abs(towards) - self._table.piece_diameter_mm
            if self.drag_mm and piece.has_steel and 0 < gap_mm < DRAGS_WITHIN_MM:
                step = cmath.rect(min(self.drag_mm, gap_mm), cmath.phase(towards))
                self._push(piece, complex(*piece.at_mm) + step)

    def _carry(self, piece: Piece, centre_mm: complex, free_z_mm: float) -> None:
        hanging_mm = free_z_mm - self._table.piece_height_mm
        diameter_mm = self._table.piece_diameter_mm
        floor_mm = self._floor_under(centre_mm, diameter_mm, piece.base_z_mm, hanging_mm, but=piece)
        piece.base_z_mm = max(hanging_mm, floor_mm)
        self.tip_z_mm = piece.base_z_mm + self._table.piece_height_mm
        # A piece that lay on a line before the robot came is not the robot's fault.
        if self._journey is None and piece.base_z_mm > GRIP_ABOVE_MM:
            self._journey = Placement(piece, piece.at_mm)
            self.placements.append(self._journey)
        piece.at_mm = _point(centre_mm)
        if piece.base_z_mm <= 0:
            self._touch_down(piece)

    def _touch_down(self, piece: Piece) -> None:
        if journey := self._journey:
            journey.contact_mm = journey.contact_mm or piece.at_mm
            journey.touched_line |= self._table.touches_line(piece.at_mm)

    def _floor_under(
        self,
        centre_mm: complex,
        diameter_mm: float,
        was_z_mm: float,
        z_mm: float,
        but: Piece | None = None,
    ) -> float:
        """What a disc rests on. It lands on pieces from above, and shoves them from beside."""
        floor_mm = 0.0
        if z_mm >= self._table.piece_height_mm:
            return floor_mm
        apart_mm = (diameter_mm + self._table.piece_diameter_mm) / 2
        for piece in self._table.pieces:
            offset = complex(*piece.at_mm) - centre_mm
            if piece is but or abs(offset) >= apart_mm - SLACK_MM:
                continue
            if was_z_mm >= self._table.piece_height_mm - SLACK_MM:
                floor_mm = self._table.piece_height_mm
            else:
                self._push(piece, centre_mm + cmath.rect(apart_mm, cmath.phase(offset)))
        return floor_mm

    def _push(self, piece: Piece, to_mm: complex) -> None:
        was_on_line = self._table.touches_line(piece.at_mm)
        piece.at_mm = _point(to_mm)
        self.pushed.add(piece)
        if not was_on_line and self._table.touches_line(piece.at_mm):
            self.pushed_onto_line.add(piece)
