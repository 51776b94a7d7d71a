"""Where the arm's shadow lies, under lamps that nobody has told the robot about.

A lamp is known by its slant: how far it shifts a shadow for each millimetre of height. Every
slant is tried, and those are ruled out whose shadow would fall where nothing has changed.
"""

import numpy as np

from ttt_pi.vision.overhead import Mask, Overhead, Points, grown

STEEPEST_SLANT = 1.3  # a lamp 38° above the horizon
SLANT_STEP = 0.2
SAMPLE_STEP_MM = 12.0
MOST_UNCHANGED_SHARE = 0.25
FAILURES_TO_RULE_OUT = 2  # lamps stay put, so a hand cannot bring one back

_STEPS = np.arange(-7, 8) * SLANT_STEP
SLANTS = np.array([(x, y) for x in _STEPS for y in _STEPS if np.hypot(x, y) <= STEEPEST_SLANT])


class Shadows:
    def __init__(
        self, table: Overhead, arm_before_mm: Points, radius_mm: float, limp_radius_mm: float
    ) -> None:
        self._table, self._arm_before_mm = table, arm_before_mm
        self._radius_mm, self._limp_radius_mm = radius_mm, limp_radius_mm
        self._failures = np.zeros(len(SLANTS), int)
        self._resting = _along(arm_before_mm)
        # The true slant lies between those tried, which matters more under a tall arm.
        self._slack_mm = SLANT_STEP / 2 * float(arm_before_mm[:, 2].max())

    def find(self, has_changed: Mask, arms_mm: Points) -> tuple[Mask, Mask]:
        """Where the arm's shadow may be now, and where it may have been before the move."""
        is_unchanged = self._table.in_view & ~grown(has_changed, self._slack_mm)
        fits = np.array([self._fitting(arm_mm, is_unchanged) for arm_mm in arms_mm])
        self._failures += ~fits.any(axis=0)
        fits &= self._failures < FAILURES_TO_RULE_OUT
        if not fits.any():  # the light is diffuse, or the arm is not where it was sent
            fits[:] = True
        return (
            self._cast(arms_mm, fits, self._radius_mm),
            self._cast(
                self._arm_before_mm[None],
                np.asarray(fits.any(axis=0, keepdims=True)),
                self._limp_radius_mm,
            ),
        )

    def _fitting(self, arm_mm: Points, is_unchanged: Mask) -> Mask:
        """For each slant, whether the picture allows this pose to have cast that shadow."""
        points_mm = _along(arm_mm)
        gaps_mm = np.linalg.norm(points_mm[:, None, :2] - self._resting[:, :2], axis=-1)
        # Where the arm lay before, its shadow is no change.
        moved_mm = points_mm[gaps_mm.min(axis=1) > self._limp_radius_mm]
        x, y = np.moveaxis(self._table.cells(_shadows_of(moved_mm, SLANTS)), -1, 0)
        rows, columns = is_unchanged.shape
        on_map = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        at = y * on_map, x * on_map
        seen = (on_map & self._table.in_view[at]).sum(axis=0)
        unchanged = (on_map & is_unchanged[at]).sum(axis=0)
        return np.asarray(unchanged <= MOST_UNCHANGED_SHARE * seen)

    def _cast(self, arms_mm: Points, fits: Mask, radius_mm: float) -> Mask:
        lines_mm = [_shadows_of(arm, SLANTS[fit]) for arm, fit in zip(arms_mm, fits, strict=True)]
        return self._table.around(np.concatenate(lines_mm, axis=1).swapaxes(0, 1), radius_mm)


def _shadows_of(points_mm: Points, slants: Points) -> Points:
    """One row for each point, and one column for each slant."""
    return points_mm[:, None, :2] + points_mm[:, None, 2:] * slants


def _along(line_mm: Points) -> Points:
    """Evenly spaced points."""
    lengths_mm = np.append(0, np.linalg.norm(np.diff(line_mm, axis=0), axis=1).cumsum())
    steps_mm = np.arange(lengths_mm[-1], 0, -SAMPLE_STEP_MM)
    return np.column_stack([np.interp(steps_mm, lengths_mm, axis) for axis in line_mm.T])
