"""Keeps hold of the board from frame to frame, so that cell 1 stays cell 1 while it turns."""

from dataclasses import replace

import cv2
import numpy as np

from ttt_pi.grid import Grid
from ttt_pi.vision.board import FOLLOWED_DEG, PLAIN, find_board, follow_board, is_whole, merit
from ttt_pi.vision.changes import moved
from ttt_pi.vision.discs import SPARES_REACH, Disc
from ttt_pi.vision.fitting import Fit, fit_lattice
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.reading import Reading
from ttt_pi.vision.refusals import Refusal, explain_no_board
from ttt_pi.vision.table import describe, examine, read_board

AMBIGUOUS_DEG = 5  # either side of 45°
CLEARLY_BETTER = 0.03
TABLE_CELL_PX = 10


class Follower:
    def __init__(self, grid: Grid) -> None:
        self.fit: Fit | None = None  # where the board was last seen
        self.turn_assumed = False
        self._grid = grid
        # The pieces, with the table as it looked, from above the board, when they were found.
        self._examined: tuple[Array, list[Disc]] | None = None

    @property
    def lattice(self) -> Lattice | None:
        return self.fit.lattice if self.fit else None

    def forget_pieces(self) -> None:
        self._examined = None

    def flip(self) -> None:
        if self.fit:
            lattice = self.fit.lattice
            self.fit = replace(
                self.fit, lattice=lattice.turned(-90 if lattice.angle_deg > 0 else 90)
            )
            self.forget_pieces()

    def read(self, pyramid: Pyramid, thorough: bool) -> Reading:
        """Unless `thorough`, a board that partly shows where it was is not sought elsewhere."""
        fit = follow_board(pyramid, self.fit) if self.fit else None
        if fit is None or (thorough and merit(fit) < PLAIN):
            found = find_board(pyramid, self._grid)
            if found and is_whole(found) and merit(found) > merit(fit) + CLEARLY_BETTER:
                fit = self._numbered(pyramid, found)
            elif fit is None:
                # Part of a grid does not say which part it is, so it is never followed.
                self.forget_pieces()
                return (
                    read_board(pyramid, found) if found else explain_no_board(pyramid, self._grid)
                )
        self.fit = fit
        return describe(fit, self._pieces(pyramid, fit))

    def _pieces(self, pyramid: Pyramid, fit: Fit) -> list[Disc] | Refusal:
        """When only the camera has moved, the pieces are where they were on the board."""
        low, high = np.full(2, -SPARES_REACH), fit.lattice.extent + SPARES_REACH
        table = fit.lattice.rectify(pyramid, low, high, TABLE_CELL_PX)
        table = cv2.GaussianBlur(table.astype(np.float32), (3, 3), 0)
        if self._examined and not moved(table, self._examined[0], slack_px=0.5).any():
            return self._examined[1]
        found = examine(pyramid, fit)
        self._examined = None if isinstance(found, Refusal) else (table, found)
        return found

    def _numbered(self, pyramid: Pyramid, found: Fit) -> Fit:
        """A board found afresh keeps its old numbering if it has not turned far."""
        self.forget_pieces()
        if self.fit:
            before_deg = self.fit.lattice.angle_deg
            lattice = found.lattice.numbered_nearest(before_deg)
            near = abs((lattice.angle_deg - before_deg + 180) % 360 - 180) <= FOLLOWED_DEG
            if near and (fit := fit_lattice(pyramid, lattice, found.lines.light_ink)):
                return fit
        is_square = self._grid.rows == self._grid.columns
        self.turn_assumed = is_square and abs(found.lattice.angle_deg) > 45 - AMBIGUOUS_DEG
        return found
