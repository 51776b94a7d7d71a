"""One effort to make the board show a position, from the first transfer until the camera agrees."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from ttt_pi.control import phrases
from ttt_pi.control.events import Code, NeedsHelpError
from ttt_pi.control.table.transfers import Transfer, TransferPlanner
from ttt_pi.control.table.view import SeenPiece, TableView
from ttt_pi.game.colour import EMPTY, Colour
from ttt_pi.game.explain import moves_shown, with_piece
from ttt_pi.game.kind import Effect, State, changed
from ttt_pi.motion.model import Point
from ttt_pi.motion.setup import Setup
from ttt_pi.words import Message

TRIES = 3
DETOUR = 0.5  # by how much of its length the way of a dropped piece may exceed the straight one


@dataclass
class Goal:
    wanted: str  # each piece's letter
    setup: Setup
    is_repair: bool = False
    replying: State | None = None  # the person may move from here before the lamp lights
    take_mm: Point | None = None  # the spare that was named
    leave_mm: list[Point] = field(default_factory=list)  # spares to take only if no other is left
    tries_left: int = TRIES
    _placed: set[int] = field(default_factory=set)
    _done: set[tuple[int | None, int | None]] = field(default_factory=set)  # from and to
    _under_way: tuple[Transfer, TableView] | None = None
    _plan: tuple[TableView, Transfer | None] | None = None

    def next_transfer(
        self, view: TableView, why_unreachable: Callable[[Point], str | None]
    ) -> Transfer | None:
        """Planned once for each view: the check that finds a difference also plans its cure."""
        if self._plan is None or self._plan[0] is not view:
            wanted = self.with_early_reply(view.cells)
            self._require_named(view, wanted)
            planner = TransferPlanner(view, self.setup, why_unreachable)
            self._plan = view, planner.next(wanted, self._placed, self._rank)
        return self._plan[1]

    def with_early_reply(self, seen: str) -> str:
        return changed(self.wanted, self.early_reply(seen))

    def _require_named(self, view: TableView, wanted: str) -> None:
        """A piece that cannot be named may stay only if a person has set the whole board."""
        game = self.setup.game
        sides = game.appearance(wanted)
        stays = (
            p.cell is not None and sides[p.cell] == p.colour for p in view.pieces if not p.letter
        )
        if view.shows_spares and view.cells != sides and any(stays):
            position = phrases.position(game, wanted, view.cells)
            raise NeedsHelpError(
                Code.UNACCOUNTED, Message("table.which_is_which", position=position)
            )

    def begin(self, transfer: Transfer, view: TableView) -> None:
        self._under_way, self._plan = (transfer, view), None
        if transfer.to_cell is not None:
            self._placed.add(transfer.to_cell)

    def renew(self) -> None:
        self.tries_left = TRIES

    def judge(self, view: TableView) -> Point | None:
        """Accounts for the transfer that was under way. Returns where the piece landed, if well."""
        if self._under_way is None:
            return None
        (transfer, before), self._under_way = self._under_way, None
        self._require_others_unchanged(transfer, before, view)
        colour = transfer.piece.colour
        if landed := self._piece_near(view, colour, transfer.to_mm):
            aim_mm = landed.at_mm if landed.cell is None else view.centres_mm[landed.cell]
            if math.dist(landed.at_mm, aim_mm) <= self.setup.layout.tolerance_mm:
                self._note_progress(transfer)
                return landed.at_mm
        elif view.shows_spares and self._is_one_short(transfer, before, view):
            piece = phrases.one(transfer.piece.name(self.setup.game))
            raise NeedsHelpError(Code.PIECE_ASTRAY, Message("table.piece_missing", piece=piece))
        elif self._piece_near(view, colour, transfer.piece.at_mm):
            self.leave_mm.append(transfer.piece.at_mm)  # it may have lost its steel
        elif not view.shows_spares and transfer.to_cell is None:
            return None  # it has left the board, which is all that can be known
        self.tries_left -= 1
        return None

    def _note_progress(self, transfer: Transfer) -> None:
        """Each piece of a long set-up has its own tries. Doing the same again earns none."""
        if (ends := (transfer.piece.cell, transfer.to_cell)) not in self._done:
            self._done.add(ends)
            self.renew()

    def _is_one_short(self, transfer: Transfer, before: TableView, view: TableView) -> bool:
        """It may cling to the tool. A knock to the camera moves every place, but not the count."""
        colour = transfer.piece.colour
        had, has = (sum(p.colour is colour for p in each.pieces) for each in (before, view))
        if has < had:
            return True
        if self._piece_near(view, colour, transfer.piece.at_mm):
            return False
        return self._count_on_the_way(view, transfer) < self._count_on_the_way(before, transfer)

    def _count_on_the_way(self, view: TableView, transfer: Transfer) -> int:
        """Clutter can pass for a piece, so only one near the way can be the one that was lost."""
        ends_mm = transfer.piece.at_mm, transfer.to_mm
        longest_mm = (1 + DETOUR) * math.dist(*ends_mm) + 2 * self.setup.layout.piece_diameter_mm
        return sum(
            sum(math.dist(piece.at_mm, end_mm) for end_mm in ends_mm) < longest_mm
            for piece in view.pieces
            if piece.colour is transfer.piece.colour
        )

    def _require_others_unchanged(
        self, transfer: Transfer, before: TableView, view: TableView
    ) -> None:
        """Only the carried piece may have left its cell or turned up in another."""
        game, was = self.setup.game, before.cells
        if transfer.piece.cell is not None:
            was = with_piece(was, transfer.piece.cell, EMPTY)
        allowed = set(self.early_reply(view.cells))
        if not view.shows_spares:  # a person who is the arm may do several steps at once
            sides = game.appearance(self.wanted)
            allowed |= {cell for cell, side in enumerate(view.cells) if side == sides[cell]}
        changes = [
            (old, new)
            for cell, (old, new) in enumerate(zip(was, view.cells, strict=True))
            if old != new and cell not in allowed
        ]
        if (EMPTY, transfer.piece.colour) in changes:
            changes.remove((EMPTY, transfer.piece.colour.value))
        if changes:
            wanted = phrases.position(game, self.wanted, view.cells)
            raise NeedsHelpError(
                Code.UNACCOUNTED, Message("table.changed_meanwhile", position=wanted)
            )

    def early_reply(self, seen: str) -> Effect:
        """What a person who did not wait for the lamp has changed. It must not be undone."""
        if self.replying is None:
            return {}
        game, person = self.setup.game, self.replying.to_move
        replies = list(moves_shown(game, self.replying, seen).values())
        if len(replies) != 1:
            return {}
        after = game.appearance(changed(self.wanted, replies[0]))
        return replies[0] if after.count(person) == seen.count(person) else {}

    def _rank(self, spare: SeenPiece) -> float:
        if self.take_mm and self._is_at(spare, self.take_mm):
            return -1
        return sum(self._is_at(spare, place) for place in self.leave_mm)

    def _piece_near(self, view: TableView, colour: Colour, place_mm: Point) -> SeenPiece | None:
        return next(
            (p for p in view.pieces if p.colour is colour and self._is_at(p, place_mm)), None
        )

    def _is_at(self, piece: SeenPiece, place_mm: Point) -> bool:
        return math.dist(piece.at_mm, place_mm) < self.setup.layout.piece_diameter_mm / 2
