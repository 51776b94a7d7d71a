"""Finds the tool's axis from how far off centre it can still pick a piece up, on each side.

A tool that does not centre a piece puts it down just as it held it. So placements say nothing
about where such a tool is under its flag, and only a missed pick does.
"""

import math
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

import numpy as np

from ttt_pi.control.calibrating import handling
from ttt_pi.control.calibrating.piece_finder import PieceFinder
from ttt_pi.control.calibrating.surveyor import Surveyor
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import turned

HALVINGS = 3  # of the piece's radius, which leaves under a millimetre either way
PRECISION_MM = 0.5

Lookout = Callable[[], AbstractAsyncContextManager[None]]


async def find_tool_axis(surveyor: Surveyor, piece: PieceFinder, lookout: Lookout) -> None:
    async def lifts(aside_mm: Floats) -> bool:
        """With the tool aimed so far from the piece's centre, in the tool's own frame."""
        piece_mm = await piece.find_mm()
        heading = surveyor.mover.planner.stations.at(piece_mm).pose(surveyor.model)[3]
        x, y = piece_mm + turned(aside_mm, heading)
        target_mm = max(handling.DROP_PATH_MM, key=lambda end_mm: math.dist(end_mm, piece_mm))
        async with lookout():
            await handling.carry(surveyor, piece_mm, (x, y), target_mm)
        now_mm = await piece.find_mm()
        return math.dist(now_mm, target_mm) < math.dist(now_mm, piece_mm)

    async def reach_mm(start_mm: Floats, way: Floats) -> float:
        held_mm, missed_mm = 0.0, surveyor.layout.piece_diameter_mm / 2
        for _ in range(HALVINGS):
            if await lifts(start_mm + (tried_mm := (held_mm + missed_mm) / 2) * way):
                held_mm = tried_mm
            else:
                missed_mm = tried_mm
        return (held_mm + missed_mm) / 2

    middle_mm = np.zeros(2)
    for way in np.eye(2):
        middle_mm += way * (await reach_mm(middle_mm, way) - await reach_mm(middle_mm, -way)) / 2
    x, y = middle_mm + surveyor.model.fit.flag_aside_mm
    surveyor.expect("flag_aside_mm", (float(x), float(y)), PRECISION_MM)
