"""A person as the robot's arm: with only a webcam, it says where its piece goes."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace

from ttt_pi.control import phrases
from ttt_pi.control.body.eyes import Eyes
from ttt_pi.control.table.transfers import Transfer
from ttt_pi.control.table.view import SeenPiece, TableView
from ttt_pi.game.colour import EMPTY, Colour
from ttt_pi.game.kind import Effect, changes
from ttt_pi.motion.model import Point
from ttt_pi.motion.setup import Setup
from ttt_pi.words import Message


class HumanArm:
    is_slowed = False

    def __init__(self, eyes: Eyes, setup: Setup, say: Callable[[str], None]) -> None:
        self._eyes, self._setup, self._say = eyes, setup, say
        self.asking: Transfer | None = None

    def use_setup(self, setup: Setup) -> None:
        self._setup = setup

    def adapt(self, view: TableView) -> TableView:
        """A person needs no millimetres and finds their own spares, so only the cells are kept."""
        centres = self._setup.layout.cell_centres()
        pieces = [
            SeenPiece(Colour(piece), centres[cell], cell)
            for cell, piece in enumerate(view.cells)
            if piece != EMPTY
        ]
        return replace(view, centres_mm=tuple(centres), pieces=tuple(pieces), shows_spares=False)

    async def carry(self, transfer: Transfer, view: TableView) -> None:
        self._say(self._request(transfer, view))
        self.asking = transfer
        try:
            async with aclosing(self._eyes.changes(view.cells)) as boards:
                async for cells in boards:
                    if not _is_half_done(transfer, changes(view.cells, cells)):
                        break
        finally:
            self.asking = None

    def _request(self, transfer: Transfer, view: TableView) -> Message:
        game, source, target = self._setup.game, transfer.piece.cell, transfer.to_cell
        piece = transfer.piece.name(game)
        which = phrases.one(piece)
        if source is not None:
            which = Message("table.piece_from", piece=piece, place=game.board.place(source))
        if target is None:
            return Message("table.put_for_me", which=which, where=Message("table.beside_the_board"))
        place = game.board.place(target)
        if view.cells[target] == transfer.piece.colour.other:
            return Message("table.take_for_me", which=which, place=place)
        key = "table.on_place" if self._setup.layout.on_crossings else "table.in_place"
        return Message("table.put_for_me", which=which, where=Message(key, place=place))

    def why_unreachable(self, point_mm: Point, view: TableView | None = None) -> str | None:
        return None

    def learn_from_landing(self, landed_mm: Point) -> None: ...

    def switch_off(self) -> None: ...

    async def check(self) -> None: ...

    async def is_still_parked(self) -> bool:
        return True

    async def park(self) -> None: ...

    async def park_unwatched(self) -> None: ...


def _is_half_done(transfer: Transfer, effect: Effect) -> bool:
    """The piece or its victim has been lifted, and nothing is put down yet."""
    lifted = {(transfer.piece.cell, EMPTY), (transfer.to_cell, EMPTY)}
    return transfer.to_cell is not None and lifted.issuperset(effect.items())
