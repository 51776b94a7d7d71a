"""Where a move should have got to by a given time. Marlin does not say while it moves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ttt_pi.hardware.gcode.settings import Point3

CORNER_MM = 0.01  # both firmwares take a corner as fast as an arc that cuts it by about this
STRAY_MM, SAME_PLACE_MM = 1.0, 0.05


@dataclass(frozen=True)
class Limits:
    """The firmware's own, for each axis. The defaults are a common 3D printer's."""

    speed_mm_s: Point3 = (300, 300, 5)
    acceleration_mm_s2: Point3 = (500, 500, 100)
    path_acceleration_mm_s2: float = math.inf


class _Leg:
    def __init__(self, start: Point3, end: Point3, feed_mm_s: float, limits: Limits) -> None:
        self.start, self.length_mm = np.array(start), math.dist(start, end)
        self.heading = (np.array(end) - start) / self.length_mm
        shares = np.abs(self.heading)
        self.top_mm_s = min(feed_mm_s, 1 / float(np.max(shares / limits.speed_mm_s)))
        self.acceleration = min(
            limits.path_acceleration_mm_s2, 1 / float(np.max(shares / limits.acceleration_mm_s2))
        )
        self.entry_mm_s = self.exit_mm_s = 0.0

    def speed_reached_from(self, speed_mm_s: float) -> float:
        return math.sqrt(speed_mm_s**2 + 2 * self.acceleration * self.length_mm)

    def corner_speed_into(self, after: "_Leg") -> float:
        half_turn_cos = math.sqrt(max(0.0, 1 + float(self.heading @ after.heading)) / 2)
        radius_mm = CORNER_MM * half_turn_cos / max(1e-9, 1 - half_turn_cos)
        return min(self.top_mm_s, after.top_mm_s, math.sqrt(after.acceleration * radius_mm))

    def timetable(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Points along the leg, closer together at its slow ends, and the time to each."""
        along_mm = self.length_mm * (1 - np.cos(np.linspace(0, math.pi, 17))) / 2
        rising = self.entry_mm_s**2 + 2 * self.acceleration * along_mm
        falling = self.exit_mm_s**2 + 2 * self.acceleration * (self.length_mm - along_mm)
        speeds = np.minimum(np.sqrt(np.minimum(rising, falling)), self.top_mm_s)
        steps_s = 2 * np.diff(along_mm) / (speeds[:-1] + speeds[1:])
        return self.start + np.outer(along_mm[1:], self.heading), steps_s


class Route:
    def __init__(self, points_mm: Sequence[Point3], feeds_mm_s: Sequence[float], limits: Limits):
        self.points_mm = list(points_mm)
        self.set_off_at_s = 0.0
        legs = [
            _Leg(start, end, feed, limits)
            for (start, end), feed in zip(pairwise(points_mm), feeds_mm_s, strict=True)
            if math.dist(start, end) > 1e-6
        ]
        for leg, after in reversed(list(pairwise(legs))):
            can_brake_from_mm_s = after.speed_reached_from(after.exit_mm_s)
            leg.exit_mm_s = min(leg.corner_speed_into(after), can_brake_from_mm_s)
        for leg, after in pairwise(legs):
            reached_mm_s = leg.speed_reached_from(leg.entry_mm_s)
            leg.exit_mm_s = after.entry_mm_s = min(leg.exit_mm_s, reached_mm_s)
        tables = [leg.timetable() for leg in legs]
        self._places_mm = np.vstack([points_mm[0], *(places for places, _ in tables)])
        self._times_s = np.cumsum(np.hstack([0.0, *(steps_s for _, steps_s in tables)]))
        self.duration_s = float(self._times_s[-1])

    def at(self, time_s: float) -> Point3:
        elapsed_s = time_s - self.set_off_at_s
        x, y, z = (float(np.interp(elapsed_s, self._times_s, axis)) for axis in self._places_mm.T)
        return x, y, z

    def sighted(self, point_mm: Point3, time_s: float) -> bool:
        """Corrects the timetable by a report. False if that is not on the route."""
        places_mm = self._places_mm
        if len(places_mm) == 1:
            return math.dist(point_mm, places_mm[0]) <= STRAY_MM
        spans_mm, offsets_mm = np.diff(places_mm, axis=0), point_mm - places_mm[:-1]
        shares = np.clip(np.sum(offsets_mm * spans_mm, 1) / np.sum(spans_mm**2, 1), 0, 1)
        misses_mm = np.linalg.norm(offsets_mm - shares[:, None] * spans_mm, axis=1)
        if misses_mm.min() > STRAY_MM:
            return False
        # Where a route passes a place twice, the pass that was about due is the likely one.
        near = np.flatnonzero(misses_mm <= misses_mm.min() + SAME_PLACE_MM)
        times_s = np.interp(near + shares[near], range(len(self._times_s)), self._times_s)
        self.set_off_at_s = float(min(time_s - times_s, key=lambda s: abs(s - self.set_off_at_s)))
        return True
