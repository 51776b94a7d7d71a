"""The kinds of motor that move an arm, as far as planning and calibration need to know them.

A drive's name is also its topic in `ttt_pi.words`, and its key in `ttt_pi.app.drivers`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ttt_pi.words import Message


class ProbeSteps(NamedTuple):
    """Calibration's first moves: far enough to see, and seldom so far as to reach the table."""

    sideways: float
    lowering_link: float
    lift: float


@dataclass(frozen=True)
class Drive:
    name: str
    unit: str  # of a jog
    # It finds its place by running to switches, which may sweep the whole table. Its commands and
    # its limits then count from those switches.
    homes: bool
    tick_mm: float | None  # None where a tick is a step in the width of a pulse
    probe_steps: ProbeSteps
    gains: tuple[float, float]  # the least and the most that are believed, beside the drawing's
    practice_placements: int
    # How far from the drawing calibration expects each of these to be.
    spreads: Mapping[str, float] = field(hash=False)

    def says(self, key: str, **arguments: object) -> Message:
        return Message(f"{self.name}.{key}", **arguments)


SERVOS = Drive(
    name="servos",
    unit="deg",
    homes=False,
    tick_mm=None,
    probe_steps=ProbeSteps(sideways=6, lowering_link=2.5, lift=9),
    gains=(0.55, 2.6),  # from 150° in 2000 µs to 180° in 1000 µs, with room for noise
    practice_placements=20,
    spreads={
        "offset_deg": 6,
        "clock_deg": 8,
        "gain": 0.12,
        "quadratic_deg": 2,
        "cubic_deg": 2,
        "links_mm": 3,
    },
)

STEPPERS = Drive(
    name="steppers",
    unit="mm",
    homes=True,
    tick_mm=0.05,
    probe_steps=ProbeSteps(sideways=15, lowering_link=3, lift=3),
    gains=(0.6, 1.6),
    practice_placements=8,  # it is slower, and hardly scatters
    spreads={"offset_deg": 3, "gain": 0.01, "skew_deg": 1},
)
