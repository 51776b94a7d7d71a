"""A servo claw: how far it opens, and the room that its fingers need.

Its two fingers close across the tool's heading. Its tip is counted at the top of a piece, with the
fingers on the table, so that it comes down exactly as a magnet does.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ttt_pi.motion.kinematics import Floats

FINGER_WIDTH_MM = 10.0
PLAY_MM = (2.0, 4.0)  # between an open finger and the piece: the least that works, and enough
SQUEEZE_MM = 8.0  # past the touch: enough for a claw that is a few millimetres out
LEAST_ROOM_MM = 0.5


@dataclass(frozen=True)
class Claw:
    channel: int
    closed_us: float = 1000.0  # the fingers just meet
    open_us: float = 2000.0
    open_mm: float = 45.0  # between the fingers at `open_us`
    finger_mm: float = 2.0  # each one's thickness

    def opening_mm(self, diameter_mm: float, pitch_mm: float) -> float:
        """It opens halfway to the next piece, since it may miss either way."""
        play_mm = float(np.clip((pitch_mm - diameter_mm - self.finger_mm) / 2, *PLAY_MM))
        return min(self.open_mm, diameter_mm + 2 * play_mm)

    def can_take(self, diameter_mm: float) -> bool:
        return diameter_mm + 2 * PLAY_MM[0] <= self.open_mm

    def pulse_us(self, gap_mm: float) -> float:
        return self.closed_us + (self.open_us - self.closed_us) * gap_mm / self.open_mm

    def has_room(self, opening_mm: float, diameter_mm: float, others_mm: Sequence[Floats]) -> bool:
        """`others_mm` are the other pieces' centres: ahead of the tip, and to its left."""
        ahead, aside = np.abs(np.reshape(others_mm, (-1, 2))).T
        beyond_mm = np.maximum(0, ahead - FINGER_WIDTH_MM / 2)
        beside_mm = np.maximum(
            0, abs(aside - (opening_mm + self.finger_mm) / 2) - self.finger_mm / 2
        )
        return bool(np.all(np.hypot(beyond_mm, beside_mm) >= diameter_mm / 2 + LEAST_ROOM_MM))
