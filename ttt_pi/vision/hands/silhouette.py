"""Where in a picture the arm and its shadow are, of all the places where they might be.

The arm lags its pulses by an unknown time, so each of its recent poses is tried. Nobody has told
the robot about the lamps, so each slant is tried: how far a lamp shifts a shadow for a millimetre
of height. A guess is ruled out if it puts the arm or its shadow where nothing has changed.
"""

from itertools import product

import numpy as np

from ttt_pi.vision.hands.overhead import Mask, Overhead, Points, grown

STEEPEST_SLANT = 1.3  # a lamp 38° above the horizon
SLANT_STEP = 0.2
SAMPLE_STEP_MM = 12.0
FEWEST_SAMPLES = 4
MOST_UNCHANGED_SHARE = 0.25
POSE_SHARE_MARGIN = 0.15  # by which a pose may fit worse than the best one does
FAILURES_TO_RULE_OUT = 2  # lamps stay put, so a hand cannot bring one back


def _slants(step: float) -> Points:
    steps = int(STEEPEST_SLANT / step)
    square = np.array(list(product(range(-steps, steps + 1), repeat=2))) * step
    return np.asarray(square[np.linalg.norm(square, axis=1) <= STEEPEST_SLANT])


SLANTS = _slants(SLANT_STEP)
FINE_SLANTS = _slants(SLANT_STEP / 2)  # to pick one lamp, a line must fall within a link's shadow


class Silhouette:
    def __init__(
        self, table: Overhead, arm_before_mm: Points, radius_mm: float, limp_radius_mm: float
    ) -> None:
        self._table, self._arm_before_mm = table, arm_before_mm
        self._radius_mm, self._limp_radius_mm = radius_mm, limp_radius_mm
        self._failures = np.zeros(len(SLANTS), int)
        self._resting_mm = along(arm_before_mm, axes=3)
        # The true slant lies between those tried, which matters more under a tall arm.
        self._slack_mm = SLANT_STEP / 2 * float(np.quantile(self._resting_mm[:, 2], 0.75))

    def poses(self, has_changed: Mask, is_shade: Mask, arms_mm: Points) -> Points:
        """Those that the picture allows, with their neighbours. All, if none fits well.

        The arm's shadow makes poses fit that it has left, and they would hide a hand. So a change
        that could be a shadow counts only for an arm that shows in no other way.
        """
        lines_mm = [self._table.hidden_by(self._moved(arm, axes=2)) for arm in arms_mm]
        for signs in (has_changed & ~is_shade, has_changed):
            is_near_change = grown(signs, self._radius_mm / 4)
            shares = np.array([self._unchanged_share(line, is_near_change) for line in lines_mm])
            if (best := np.fmin.reduce(shares, initial=1)) <= MOST_UNCHANGED_SHARE:
                fits = ~(shares > best + POSE_SHARE_MARGIN)
                return np.asarray(arms_mm[np.convolve(fits, np.ones(3))[1:-1] > 0])
        return arms_mm

    def shadows(self, has_changed: Mask, arms_mm: Points) -> tuple[Mask, Mask]:
        """Where the arm's shadow may be now, and where it may have been before the move."""
        is_near_change = grown(has_changed, self._slack_mm)
        lines_mm = (shadows_of(self._moved(arm, axes=3), SLANTS) for arm in arms_mm)
        shares = np.array([self._unchanged_share(lines, is_near_change) for lines in lines_mm])
        fits = ~(shares > MOST_UNCHANGED_SHARE)
        self._failures += ~fits.any(axis=0)
        fits &= self._failures < FAILURES_TO_RULE_OUT
        if not fits.any():  # the light is diffuse, or the arm is not where it was sent
            fits[:] = True
        fits_any_pose = np.asarray(fits.any(axis=0, keepdims=True))
        return (
            self._cast(arms_mm, fits, self._radius_mm),
            self._cast(self._arm_before_mm[None], fits_any_pose, self._limp_radius_mm),
        )

    def _moved(self, arm_mm: Points, axes: int) -> Points:
        """Points along the arm, but none where it lay before: there it would be no change."""
        points_mm = along(arm_mm, axes)
        gaps_mm = np.linalg.norm(points_mm[:, None, :2] - self._resting_mm[:, :2], axis=-1)
        return np.asarray(points_mm[gaps_mm.min(axis=1) > self._limp_radius_mm])

    def _unchanged_share(self, places_mm: Points, is_near_change: Mask) -> Points:
        """Of the places in view, along the first axis. NaN, which rules out nothing, if few."""
        x, y = np.moveaxis(self._table.cells(places_mm), -1, 0)
        rows, columns = is_near_change.shape
        on_map = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        at = y * on_map, x * on_map
        seen = on_map & self._table.in_view[at]
        unchanged = seen & ~is_near_change[at]
        counts = seen.sum(axis=0)
        return np.asarray(unchanged.sum(axis=0) / np.where(counts < FEWEST_SAMPLES, np.nan, counts))

    def _cast(self, arms_mm: Points, fits: Mask, radius_mm: float) -> Mask:
        lines_mm = [shadows_of(arm, SLANTS[fit]) for arm, fit in zip(arms_mm, fits, strict=True)]
        return self._table.around(np.concatenate(lines_mm, axis=1).swapaxes(0, 1), radius_mm)


def shadows_of(points_mm: Points, slants: Points) -> Points:
    """One row for each point, and one column for each slant."""
    return points_mm[:, None, :2] + points_mm[:, None, 2:] * slants


def shadow_lines(arm_mm: Points) -> Points:
    """The middle of its shadow, from the flag back, for each of the fine slants."""
    return shadows_of(along(arm_mm, axes=3), FINE_SLANTS).swapaxes(0, 1)


def along(line_mm: Points, axes: int) -> Points:
    """Points that are evenly spaced in three axes, or in two as seen from above."""
    links_mm = np.linalg.norm(np.diff(line_mm[:, :axes], axis=0), axis=1)
    lengths_mm = np.append(0, links_mm.cumsum())
    steps_mm = np.arange(lengths_mm[-1], 0, -SAMPLE_STEP_MM)
    return np.column_stack([np.interp(steps_mm, lengths_mm, axis) for axis in line_mm.T])
