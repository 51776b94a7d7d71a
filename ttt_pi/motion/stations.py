"""Choosing the exact ticks at which the tool stops."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmModel, Point, turned

# The tool's spring absorbs an error in height, so that counts for less than one sideways.
HEIGHT_WEIGHT = 0.15
# An off-centre grip is cancelled when placing, but a central one holds better.
OFF_CENTRE_WEIGHT = 0.15
# Backlash changes with the load, so a joint ends on its unusual side only to gain more than this.
OTHER_SIDE_MM = 0.3
PICKS_TRIED = 16


@dataclass(frozen=True, eq=False)
class Station:
    """A place where the tool stops, and the pose above it that it comes down from."""

    ticks: Floats
    sides: Floats
    above: Floats

    def pose(self, model: ArmModel) -> Floats:
        return model.pose(self.ticks, self.sides)

    def choice(self, row: int) -> "Station":
        return Station(self.ticks[row], self.sides[row], self.above)


class StationPicker:
    """Finds stations at one height, each reached from another."""

    def __init__(self, model: ArmModel, z_mm: float, above_mm: float) -> None:
        self._model = model
        self._z_mm = z_mm
        self._above_mm = above_mm

    def at(self, point_mm: Point, grip_mm: ArrayLike = (0.0, 0.0)) -> Station:
        """The station that brings a piece, held `grip_mm` off centre, nearest to the point."""
        return self._best(self._candidates(point_mm), point_mm, grip_mm)[0]

    def for_picking(self, piece_mm: Point, target_mm: Point) -> Station:
        """The station to pick at so that some whole ticks put the piece on the target.

        A tick is about a millimetre. Picking a little off centre makes up the fraction.
        """
        picks, places = self._candidates(piece_mm), self._candidates(target_mm)

        def cost(pick: Station) -> float:
            pose = pick.pose(self._model)
            grip_mm = self._model.grip(pose, piece_mm)
            miss_mm = self._best(places, target_mm, grip_mm)[1]
            height_mm = HEIGHT_WEIGHT * (pose[2] - self._z_mm)
            aside_mm = OFF_CENTRE_WEIGHT * (piece_mm - pose[:2])
            return float(np.linalg.norm([miss_mm, height_mm, *aside_mm]))

        nearest = np.argsort(self._misses_mm(picks, piece_mm, (0.0, 0.0)))[:PICKS_TRIED]
        return min(map(picks.choice, nearest), key=cost)

    def _candidates(self, point_mm: Point) -> Station:
        """One station whose `ticks` and `sides` hold a row for each choice near the point."""
        model = self._model
        low = model.solve(point_mm, self._z_mm)
        high = model.solve(point_mm, self._above_mm)
        # A joint that lowers the tool ends the way it came down.
        descent = model.ticks_for(low, 0) - model.ticks_for(high, 0)
        usual = np.where(descent < -1e-6, -1.0, 1.0)
        joints = model.design.joints
        # The others may rest on either side of their backlash, which halves a coarse tick.
        sides = usual * np.array(list(product(*((1,) if j.lowers else (1, -1) for j in joints))))
        # A lift cannot improve the aim.
        steps = np.array(list(product(*((-2, -1, 0, 1, 2) if j.rings else (0,) for j in joints))))
        ticks = np.round(model.ticks_for(low, sides))[:, None] + steps
        return Station(
            ticks.reshape(-1, len(joints)),
            sides.repeat(len(steps), axis=0),
            model.ticks_for(high, -usual),
        )

    def _misses_mm(self, candidates: Station, point_mm: Point, grip_mm: ArrayLike) -> Floats:
        poses = candidates.pose(self._model)
        aside = poses[:, :2] + turned(grip_mm, poses[:, 3]) - point_mm
        height = HEIGHT_WEIGHT * (poses[:, 2] - self._z_mm)
        reversals = OTHER_SIDE_MM * (candidates.sides != candidates.sides[0])
        return np.asarray(np.linalg.norm(np.column_stack([aside, height, reversals]), axis=1))

    def _best(
        self, candidates: Station, point_mm: Point, grip_mm: ArrayLike
    ) -> tuple[Station, float]:
        misses_mm = self._misses_mm(candidates, point_mm, grip_mm)
        best = int(np.argmin(misses_mm))
        return candidates.choice(best), float(misses_mm[best])
