"""Keeps hold of a large board from frame to frame."""

from ttt_pi.grid import Grid
from ttt_pi.vision.large.still import read_large
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Pyramid
from ttt_pi.vision.reading import Reading


class LargeFollower:
    def __init__(self, grid: Grid, on_crossings: bool | None) -> None:
        self.lattice: Lattice | None = None
        self.turn_assumed = False
        self._grid, self._on_crossings = grid, on_crossings

    def forget_pieces(self) -> None:
        pass

    def flip(self) -> None:
        pass

    def read(self, pyramid: Pyramid, thorough: bool) -> Reading:
        return read_large(pyramid, self._grid, self._on_crossings)
