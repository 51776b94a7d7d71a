"""A servo claw with two flat fingers, which close across the arm's heading.

Its tip is counted at the top of a piece, with the fingers on the table. The sizes are assumptions.
"""

from collections.abc import Callable

import numpy as np

from ttt_pi.sim.rig.builds import ClawBuild
from ttt_pi.sim.rig.magnet import Magnet
from ttt_pi.sim.rig.table import Table

CLOSING_S, OPENING_S = 0.15, 0.1
ALONG_FINGER_MM = (-4.0, 0.0, 4.0)
LEAST_BITE_MM = 1.0  # of a piece's height
SQUEEZE_MM = 1.0


class Claw(Magnet):
    """It takes the magnet's place, and so keeps the same account of the pieces."""

    def __init__(
        self,
        table: Table,
        scatter_mm: float,
        rng: np.random.Generator,
        build: ClawBuild,
        pulse_us: Callable[[], float | None],
    ) -> None:
        super().__init__(table, scatter_mm, rng)
        self.grip_s, self.release_s = CLOSING_S, OPENING_S
        self.gap_error_mm = 0.0
        self._build, self._pulse_us, self._gap_mm = build, pulse_us, build.open_mm

    def listen(self, now_s: float) -> None:
        """Without pulses the fingers stay where they are, and the piece slips out."""
        pulse_us, build = self._pulse_us(), self._build
        if pulse_us is not None:
            share = (pulse_us - build.closed_us) / (build.open_us - build.closed_us)
            self._gap_mm = share * build.open_mm + self.gap_error_mm
        squeezes = self._gap_mm < self._table.piece_diameter_mm - SQUEEZE_MM
        self.switch(squeezes and pulse_us is not None, now_s)

    def _lowest_tip_mm(self, tip_mm: complex, turn: complex, free_z_mm: float) -> float:
        """A finger lands on a piece that is under it, and shoves one that is beside it."""
        height_mm, finger_mm = self._table.piece_height_mm, self._build.finger_mm
        was_z_mm, z_mm = self.tip_z_mm - height_mm, free_z_mm - height_mm
        if self.is_on:  # closing fingers draw a piece to the middle, which `_try_to_grip` does
            return min(self.tip_z_mm, height_mm * (1 + (was_z_mm >= height_mm)))
        aside_mm = (max(self._gap_mm, self._table.piece_diameter_mm) + finger_mm) / 2
        floors_mm = [
            self._floor_under(tip_mm + complex(along, side) * turn, finger_mm, was_z_mm, z_mm)
            for along in ALONG_FINGER_MM
            for side in (-aside_mm, aside_mm)
        ]
        return height_mm + max(floors_mm)

    def _try_to_grip(self, tip_mm: complex, turn: complex) -> None:
        if self.is_weak or self.tip_z_mm > 2 * self._table.piece_height_mm - LEAST_BITE_MM:
            return
        for piece in self._table.pieces:
            offset = (complex(*piece.at_mm) - tip_mm) / turn
            is_between = abs(offset.imag) < self._table.piece_diameter_mm / 2
            if is_between and abs(offset.real) <= ALONG_FINGER_MM[-1]:
                self._take(piece, complex(offset.real, 0), turn)
