"""A person as the robot's arm: with only a webcam, it says where its piece goes."""

from collections.abc import Callable
from dataclasses import replace

from ttt_pi.control.body.eyes import Eyes
from ttt_pi.control.phrases import place
from ttt_pi.control.table.transfers import Transfer
from ttt_pi.control.table.view import SeenPiece, TableView
from ttt_pi.game.colour import EMPTY, Colour
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import Point


class HumanArm:
    is_parked = True

    def __init__(self, eyes: Eyes, layout: Layout, say: Callable[[str], None]) -> None:
        self._eyes, self._layout, self._say = eyes, layout, say
        self.asking: Transfer | None = None

    def use_layout(self, layout: Layout) -> None:
        self._layout = layout

    def adapt(self, view: TableView) -> TableView:
        """A person needs no millimetres and finds their own spares, so only the cells are kept."""
        centres = self._layout.cell_centres()
        pieces = [
            SeenPiece(Colour(piece), centres[cell], cell)
            for cell, piece in enumerate(view.cells)
            if piece != EMPTY
        ]
        return replace(view, centres_mm=tuple(centres), pieces=tuple(pieces), shows_spares=False)

    async def carry(self, transfer: Transfer, view: TableView) -> None:
        piece, to_cell, grid = transfer.piece, transfer.to_cell, self._layout.grid
        which = f"a {piece.colour.word} piece"
        if piece.cell is not None:
            which = f"the {piece.colour.word} piece from {place(grid, piece.cell)}"
        at = "on" if self._layout.on_crossings else "in"
        where = "beside the board" if to_cell is None else f"{at} {place(grid, to_cell)}"
        self._say(f"Put {which} {where} for me.")
        self.asking = transfer
        try:
            await anext(self._eyes.changes(view.cells))
        finally:
            self.asking = None

    def why_unreachable(self, point_mm: Point) -> str | None:
        return None

    def learn_from_landing(self, landed_mm: Point) -> None: ...

    def switch_off(self) -> None: ...

    async def check(self) -> None: ...

    async def keep_watch(self) -> None: ...

    async def park(self) -> None: ...
