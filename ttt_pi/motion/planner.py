"""Trajectories: up, across and down, never low except over a station."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ttt_pi.errors import UnreachableError
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import ArmModel
from ttt_pi.motion.shaping import STEP_S, profile, steps
from ttt_pi.motion.stations import Station, StationPicker

Trajectory = NDArray[np.int64]  # a row of ticks for every STEP_S

PRESS_MM = 1.5  # into the tool's spring, so that contact is certain
OVER_STATION_MM = 2.0  # this near a station the tool may be below the travelling height
SPEED_RESERVE = 0.95  # a servo that falls behind no longer follows the shaped profile
SERVO_LAG_S = 0.03
DECAYS, LOOK_LAG_S = 1.6, 0.06  # the reference arm's ringing must shrink this often before a look
TAKE_UP_DEG = 0.15  # beyond the backlash, so that the joint is surely pushed from one side
BLIND_TAKE_UP_DEG = 3.0  # the same, where the backlash has not been measured


class _Strokes:
    """Strokes that may overlap in time. The trajectory is their sum."""

    def __init__(self, start: Floats) -> None:
        self.end = start
        self.path = start[None, :]

    def add(self, target: Floats, shape: Floats, at_step: int) -> int:
        """Adds the stroke from the end of the last one to `target`; returns when it ends."""
        at_step = max(0, at_step)
        self.hold_until(at_step + len(shape))
        progress = np.ones(len(self.path) - at_step)
        progress[: len(shape)] = shape
        self.path[at_step:] += np.outer(progress, target - self.end)
        self.end = target
        return at_step + len(shape)

    def hold_until(self, step: int) -> None:
        self.path = np.pad(self.path, ((0, max(0, step - len(self.path))), (0, 0)), mode="edge")

    def finish(self) -> Trajectory:
        self.hold_until(len(self.path) + steps(SERVO_LAG_S))
        return np.round(self.path).astype(np.int64)


@dataclass(frozen=True)
class Planner:
    model: ArmModel
    layout: Layout
    proven: bool  # the arm passed calibration: trust its backlash, and use full speed

    @property
    def stations(self) -> StationPicker:
        """Stations with the tool pressed on top of a piece."""
        return StationPicker(self.model, self.layout.piece_height_mm - PRESS_MM, self.travel_z_mm)

    @property
    def travel_z_mm(self) -> float:
        return 2 * self.layout.piece_height_mm + self.model.design.clearance_mm

    @property
    def settle_s(self) -> float:
        """From the end of a swing to contact. Whole ticks always leave a little ringing."""
        design, ringing = self.model.design, self.model.fit.ringing
        if ringing is None:
            return design.settle_s
        return max(0.0, ringing.decay_s * (DECAYS + math.log(design.leverage)) - LOOK_LAG_S)

    @property
    def claw_opening_mm(self) -> float:
        claw, layout = self.model.design.claw, self.layout
        return claw.opening_mm(layout.piece_diameter_mm, min(layout.pitches_mm)) if claw else 0.0

    @property
    def park(self) -> Station:
        values = np.array([joint.park for joint in self.model.design.joints], dtype=float)
        least, most = self.model.travel_ticks
        ticks: Floats = np.round(self.model.ticks_for(values, 0).clip(least, most))
        return Station(ticks, np.zeros_like(ticks), ticks)

    def travel(self, start: Station, goal: Station, *, carrying: bool) -> Trajectory:
        """Leaves one station and comes down on another, with the ringing dead by contact."""
        strokes = _Strokes(start.ticks)
        ringing_hz = self.model.ringing_hz
        above = self._approach(start, goal)
        swung = self._leave(strokes, start, above, carrying, ringing_hz)

        level = np.where(self._lowers, above, goal.ticks)
        swung = self._take_up(strokes, level, swung)
        descent = self._stroke(level, goal.ticks, self._ringing_of(self._lowers))
        heights_mm = self._poses(level, goal.ticks, descent)[:, 2]
        contact = int(np.argmax(heights_mm <= self.layout.piece_height_mm))
        strokes.add(goal.ticks, descent, swung + max(0, steps(self.settle_s) - contact))
        return strokes.finish()

    def corners(self, start: Station, goal: Station) -> Floats:
        """The same journey as straight lines, for a gantry, whose firmware plans the speeds."""
        above = self._approach(start, goal)
        risen = np.where(self._lowers, start.above, start.ticks)
        return np.array([risen, above, np.where(self._lowers, above, goal.ticks), goal.ticks])

    def hover_over(self, goal: Station) -> Station | None:
        """The stop from which only a lift is left to move, if this arm has one."""
        if self._ringing_of(self._lowers):
            return None
        ticks = np.where(self._lowers, np.round(goal.above), goal.ticks)
        return Station(ticks, np.where(self._lowers, 0, goal.sides), ticks)

    def descent(self, hovering: Floats, goal: Station) -> Trajectory:
        strokes = _Strokes(hovering)
        strokes.add(goal.ticks, self._stroke(hovering, goal.ticks, None), 0)
        return strokes.finish()

    def to_park(self, start: Station) -> Trajectory:
        """Leaves a station empty-handed. Only a long arm would still ring at its next station."""
        strokes, design = _Strokes(start.ticks), self.model.design
        ringing_hz = self.model.ringing_hz if design.leverage > 1 else None
        self._leave(strokes, start, self.park.ticks, carrying=False, ringing_hz=ringing_hz)
        return strokes.finish()

    def glide(self, start: Floats, goal: Floats, least_s: float = 0.0) -> Trajectory:
        """A plain shaped stroke of the joints, for when no piece is in the way."""
        strokes = _Strokes(start)
        strokes.add(goal, self._stroke(start, goal, self.model.ringing_hz, least_s), 0)
        return strokes.finish()

    def halted_at(self, ticks: Floats) -> Station:
        """The station for an arm that was stopped anywhere, so that it leaves straight up."""
        x, y, z, _ = self.model.pose(ticks, 0)
        try:
            values = self.model.solve((x, y), max(z, self.travel_z_mm))
        except UnreachableError:
            return Station(ticks, np.zeros_like(ticks), self.park.ticks)
        return Station(ticks, np.zeros_like(ticks), self.model.ticks_for(values, 0))

    def take_up_ticks(self) -> Floats:
        """How far a servo must turn one way for its joint to be resting on that side."""
        spare_deg = TAKE_UP_DEG if self.proven else BLIND_TAKE_UP_DEG
        turn_deg = self.model.servo_values("backlash_deg") + spare_deg
        return np.ceil(turn_deg / self.model.shaft_deg_per_tick)

    def backed_off(self, ticks: Floats, by_ticks: Floats) -> Floats:
        """Where a run-up to `ticks` starts. It is cut short at a joint's limit."""
        low, high = self.model.tick_limits()
        return np.asarray(
            np.clip(ticks - by_ticks, np.minimum(low, ticks), np.maximum(high, ticks))
        )

    def _approach(self, start: Station, goal: Station) -> Floats:
        """The pose before the last stroke, from which every joint ends on the goal's side."""
        take_up = self.take_up_ticks()
        run_up = np.maximum((goal.ticks - goal.above) * goal.sides * self._lowers, take_up)
        arrives_on_side = ~self._lowers & ((goal.ticks - start.ticks) * goal.sides >= take_up)
        return np.where(
            arrives_on_side, goal.ticks, self.backed_off(goal.ticks, goal.sides * run_up)
        )

    def _take_up(self, strokes: _Strokes, target: Floats, at_step: int) -> int:
        """Crosses the backlash at once, which moves nothing. Returns when the tool last swings."""
        design, start = self.model.design, strokes.end
        if design.leverage <= 1 or np.array_equal(start, target):
            strokes.add(target, profile(0), at_step)
            return at_step
        # The little that is left would set a long arm ringing by millimetres, so it is shaped.
        play = self.model.servo_values("backlash_deg") / self.model.servo_values("gain")
        play = np.maximum(0, play - TAKE_UP_DEG) / design.degrees_per_tick
        strokes.add(start + np.clip(target - start, -play, play), profile(0), at_step)
        return strokes.add(
            target, self._stroke(strokes.end, target, self.model.ringing_hz), at_step
        )

    def _leave(
        self,
        strokes: _Strokes,
        start: Station,
        target: Floats,
        carrying: bool,
        ringing_hz: tuple[float, float] | None,
    ) -> int:
        """Rises, and swings to `target` as soon as that clears the pieces."""
        risen = np.where(self._lowers, start.above, start.ticks)
        rise = self._stroke(start.ticks, risen, self._ringing_of(self._lowers))
        strokes.add(risen, rise, 0)
        hangs_low = carrying or self.model.design.claw  # whose fingers reach as far as a piece does
        clear_z_mm = self.travel_z_mm - (0 if hangs_low else self.layout.piece_height_mm)
        too_low = int(np.sum(self._poses(start.ticks, risen, rise)[:, 2] < clear_z_mm))

        swing = self._stroke(risen, target, ringing_hz)
        poses = self._poses(risen, target, swing)
        gone_mm = np.linalg.norm(poses[:, :2] - poses[0, :2], axis=1)
        at_step = max(0, too_low - int(np.sum(gone_mm < OVER_STATION_MM)))
        swung = strokes.add(target, swing, at_step)
        self._arch(strokes, swing, poses, at_step)
        return swung

    def _arch(self, strokes: _Strokes, swing: Floats, poses: Floats, at_step: int) -> None:
        """Lifts the middle of a swing that would dip, as a rotating-base arm's can."""
        dip_mm = min(poses[0, 2], poses[-1, 2], self.travel_z_mm) - poses[:, 2].min()
        if dip_mm < self.model.design.clearance_mm / 10:
            return
        x, y, z, _ = poses[np.argmin(poses[:, 2])]
        low, high = (self.model.inverse((x, y), z + rise) for rise in (0, 1.2 * dip_mm))
        lift = self.model.ticks_for(high, 0) - self.model.ticks_for(low, 0)
        strokes.path[at_step : at_step + len(swing)] += np.outer(4 * swing * (1 - swing), lift)

    def _stroke(
        self,
        start: Floats,
        end: Floats,
        ringing_hz: tuple[float, float] | None,
        least_s: float = 0.0,
    ) -> Floats:
        turn_deg = abs(end - start) * self.model.shaft_deg_per_tick
        top_speed = np.array([joint.servo_deg_per_s for joint in self.model.design.joints])
        share = SPEED_RESERVE if self.proven else 0.5
        return profile(max(least_s, float(np.max(turn_deg / (top_speed * share)))), ringing_hz)

    def _poses(self, start: Floats, end: Floats, shape: Floats) -> Floats:
        """Where the tool is along a stroke. A joint that reverses first crosses its backlash."""
        ticks = start + np.outer(shape, end - start)
        return self.model.pose(ticks, np.sign(np.round(end - start)) * self._lowers)

    def _ringing_of(self, moving: NDArray[np.bool_]) -> tuple[float, float] | None:
        rings = np.array([joint.rings for joint in self.model.design.joints])
        return self.model.ringing_hz if np.any(rings & moving) else None

    @property
    def _lowers(self) -> NDArray[np.bool_]:
        return np.array([joint.lowers for joint in self.model.design.joints])


def duration_s(trajectory: Trajectory) -> float:
    return len(trajectory) * STEP_S
