"""A look-ahead planner and its motors. Motion is kept as formulas, so nothing needs ticking."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ttt_pi.sim.firmware.machine import Machine, Point3

JUNCTION_DEVIATION_MM = 0.01
SLIPS_ABOVE_MM_S, SLIP_MM = 60.0, 0.8  # stopped dead from speed, a rotor jumps four whole steps
HISTORY_S = 120.0


@dataclass
class _Block:
    """One straight move in the queue."""

    end_mm: Point3
    heading: Point3
    left_mm: float
    top_mm_s: float
    acceleration: float
    most_entry_mm_s: float
    ends_s: float = math.inf


@dataclass(frozen=True)
class _Phase:
    """A stretch of constant acceleration, which lasts until the next begins."""

    begins_s: float
    start_mm: Point3
    heading: Point3 = (0, 0, 0)
    speed_mm_s: float = 0.0
    acceleration: float = 0.0

    def state(self, time_s: float) -> tuple[Point3, float]:
        elapsed_s = max(0.0, time_s - self.begins_s)
        speed_mm_s = self.speed_mm_s + self.acceleration * elapsed_s
        gone_mm = (self.speed_mm_s + speed_mm_s) / 2 * elapsed_s
        return along(self.start_mm, self.heading, gone_mm), speed_mm_s


class Steppers:
    def __init__(self, machine: Machine, clock: Callable[[], float]) -> None:
        self.goal_mm = machine.start_mm
        self.stops_at_s = self._starts_at_s = self._rested_from_s = -math.inf
        self._machine, self._clock = machine, clock
        self._blocks: list[_Block] = []
        self._phases = [_Phase(clock(), machine.start_mm)]

    def at_mm(self, time_s: float) -> Point3:
        return self._phases[self._phase_at(time_s)].state(time_s)[0]

    def room_at_s(self, capacity: int) -> float:
        """When a queue of this size can take another block."""
        return self._blocks[-capacity].ends_s if len(self._blocks) >= capacity else -math.inf

    def add(self, end_mm: Point3, feed_mm_s: float, start_delay_s: float = 0.0) -> None:
        now_s, length_mm = self._clock(), math.dist(self.goal_mm, end_mm)
        if length_mm < 1e-4:
            return
        self._blocks = [block for block in self._blocks if block.ends_s > now_s]
        heading = along((0, 0, 0), along(end_mm, self.goal_mm, -1), 1 / length_mm)
        top_mm_s = min(feed_mm_s, _most(heading, self._machine.max_speed_mm_s))
        acceleration = _most(heading, self._machine.acceleration_mm_s2)
        block = _Block(end_mm, heading, length_mm, top_mm_s, acceleration, 0.0)
        if self._blocks:
            block.most_entry_mm_s = _junction_speed(self._blocks[-1], block)
        else:
            self._rested_from_s, self._starts_at_s = self.stops_at_s, now_s + start_delay_s
        self._blocks.append(block)
        self.goal_mm = end_mm
        self._plan(now_s)

    def stop_dead(self) -> Point3:
        """Returns how far the carriage slid beyond the steps that were counted."""
        now_s = self._clock()
        at_mm, speed_mm_s = self._cut_at(now_s)
        slip_mm = SLIP_MM if speed_mm_s > SLIPS_ABOVE_MM_S else 0.0
        self.goal_mm = along(at_mm, self._phases[-1].heading, slip_mm)
        self._phases.append(_Phase(now_s, self.goal_mm))
        last_step_s = now_s if now_s > self._starts_at_s else self._rested_from_s
        self._blocks, self.stops_at_s = [], min(self.stops_at_s, last_step_s)
        return along(self.goal_mm, at_mm, -1)

    def _phase_at(self, time_s: float) -> int:
        return max(0, bisect_right(self._phases, time_s, key=lambda phase: phase.begins_s) - 1)

    def _cut_at(self, now_s: float) -> tuple[Point3, float]:
        self._phases = self._phases[self._phase_at(now_s - HISTORY_S) : self._phase_at(now_s) + 1]
        return self._phases[-1].state(now_s)

    def _plan(self, now_s: float) -> None:
        """From the present speed, as fast as still lets it stop at the end of the queue."""
        at_mm, speed_mm_s = self._cut_at(now_s)
        self._blocks[0].left_mm = math.dist(at_mm, self._blocks[0].end_mm)
        exits_mm_s = [0.0]
        for block in self._blocks[:0:-1]:
            exits_mm_s.append(min(block.most_entry_mm_s, _reached(block, exits_mm_s[-1])))
        time_s = max(now_s, self._starts_at_s)
        for block, most_exit_mm_s in zip(self._blocks, reversed(exits_mm_s), strict=True):
            exit_mm_s = min(most_exit_mm_s, _reached(block, speed_mm_s))
            time_s = block.ends_s = self._trapezoid(block, time_s, speed_mm_s, exit_mm_s)
            speed_mm_s = exit_mm_s
        self._phases.append(_Phase(time_s, self.goal_mm))
        self.stops_at_s = time_s

    def _trapezoid(self, block: _Block, time_s: float, entry: float, exit_: float) -> float:
        rate = block.acceleration
        peak = min(block.top_mm_s, math.sqrt(rate * block.left_mm + (entry**2 + exit_**2) / 2))
        braking_mm = (peak**2 - exit_**2) / (2 * rate)
        left_mm = (block.left_mm, block.left_mm - (peak**2 - entry**2) / (2 * rate), braking_mm, 0)
        speeds = pairwise((entry, peak, peak, exit_))
        for (before, after), (first, last) in zip(pairwise(left_mm), speeds, strict=True):
            if before - after > 1e-9:
                lasts_s = 2 * (before - after) / (first + last)
                start_mm = along(block.end_mm, block.heading, -before)
                self._phases.append(
                    _Phase(time_s, start_mm, block.heading, first, (last - first) / lasts_s)
                )
                time_s += lasts_s
        return time_s


def along(start: Sequence[float], heading: Sequence[float], distance: float = 1.0) -> Point3:
    return (
        start[0] + heading[0] * distance,
        start[1] + heading[1] * distance,
        start[2] + heading[2] * distance,
    )


def _most(heading: Point3, axis_limits: Point3) -> float:
    return min(limit / abs(part) for part, limit in zip(heading, axis_limits, strict=True) if part)


def _reached(block: _Block, speed_mm_s: float) -> float:
    return math.sqrt(speed_mm_s**2 + 2 * block.acceleration * block.left_mm)


def _junction_speed(before: _Block, after: _Block) -> float:
    alignment = sum(a * b for a, b in zip(before.heading, after.heading, strict=True))
    sine = math.sqrt(max(0.0, 1 + alignment) / 2)
    squared = after.acceleration * JUNCTION_DEVIATION_MM * sine / max(1 - sine, 1e-12)
    return min(math.sqrt(squared), before.top_mm_s, after.top_mm_s)
