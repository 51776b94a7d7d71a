"""Finds the board: tries each proposal, and checks that what fits really is a grid of this size."""

import math
from collections.abc import Iterable

import numpy as np

from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import quantile
from ttt_pi.vision.board.small.fitting import Fit, fit_lattice
from ttt_pi.vision.board.small.lines import STATIONS_PER_CELL
from ttt_pi.vision.board.small.proposals import plain_proposals, propose
from ttt_pi.vision.board.small.surroundings import in_larger_grid
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Array, Pyramid

SEARCH_SIDE_PX = 800  # the search starts at the first level no larger than this
FINEST_SIDE_PX = 2100
WHOLE_SHARE = 0.58  # of the inner lines; pieces may cover the rest
PARTIAL_SHARE = 0.25
# The merit that ends the search: at once; once the fits beside it are tried; after this scale.
SPOTLESS, GOOD, CONVINCING = 0.91, 0.78, 0.65
SMALLEST_PITCH_PX = 15  # no piece could be read in a smaller cell, so it is squared paper
COVERED = 0.72  # more is asked of a fit that is not whole, which may be askew and not covered
# How far each station along a side counts: pieces cover the middle, and seldom the ends.
UNCROWDED = np.abs(np.linspace(-1, 1, STATIONS_PER_CELL)) + 0.1
CLEAR_CONTRAST, EVEN_INK = 0.15, 0.55
BROKEN = 0.07  # the merit lost by a fit that is not whole
CUT_OFF, ELSEWHERE = 0.35, 2.5  # and by one partly out of view, to a rival this many cells away
SAME_GUESS = 0.06  # cells
STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))


def find_small(pyramid: Pyramid, grid: Grid) -> Fit | None:
    """The first whole grid; failing that, the best part of one."""
    fit = _search(pyramid, grid)
    if fit and abs((upright := fit.lattice.upright()).angle_deg - fit.lattice.angle_deg) > 1:
        return fit_lattice(pyramid, upright, fit.lines.light_ink)
    return fit


def _search(pyramid: Pyramid, grid: Grid) -> Fit | None:
    start = pyramid.level_within(SEARCH_SIDE_PX)
    finer = range(start - 1, pyramid.level_within(FINEST_SIDE_PX) - 1, -1)
    search = _Search(pyramid)
    # A plain board of a fair size shows in a halved picture, for a quarter of the work.
    search.consider(lattice.upright() for lattice in plain_proposals(pyramid, start + 1, grid))
    if search.has_better_than(SPOTLESS):
        return search.best
    search = _Search(pyramid)
    for level in (start, start + 1, *finer):
        for batch in propose(pyramid, level, grid):
            before = search.best
            search.consider(lattice.upright() for lattice in batch)
            search.slide(before)
            if search.has_better_than(GOOD):
                break
        if search.best and merit(search.best) > (CONVINCING if is_whole(search.best) else COVERED):
            break
    return search.best


class _Search:
    """Keeps the best fit so far, and fits no guess twice."""

    def __init__(self, pyramid: Pyramid) -> None:
        self.best: Fit | None = None
        self._pyramid = pyramid
        self._best_merit = 0.0
        self._tried_px = {ink: np.empty((0, 4, 2)) for ink in (None, False, True)}

    def has_better_than(self, least: float) -> bool:
        best = self.best
        if best is None or not is_whole(best) or self._best_merit <= least:
            return False
        return not is_cut_off(self._pyramid, best)

    def slide(self, before: Fit | None) -> None:
        """A new best may be the board taken a cell out, with gaps between spares for lines."""
        while (fit := self.best) and fit is not before:
            # On a crowded board the paper between the pieces can pass for ink, so it is kept.
            self.consider((fit.lattice.shifted(*step) for step in STEPS), fit.lines.light_ink)
            before = fit

    def consider(self, guesses: Iterable[Lattice], light_ink: bool | None = None) -> None:
        for guess in guesses:
            if self.has_better_than(SPOTLESS):
                return
            corners_px = guess.to_pixels(guess.outline())
            tried_px = self._tried_px[light_ink]
            apart_px = np.abs(tried_px - corners_px).max(axis=(1, 2), initial=0)
            if (apart_px < SAME_GUESS * guess.pitch_px).any():
                continue
            self._tried_px[light_ink] = np.concatenate([tried_px, corners_px[None]])
            fit = fit_lattice(self._pyramid, guess, light_ink)
            if fit is None or (worth := merit(fit)) <= (bar := self._bar(fit)) or not is_grid(fit):
                continue
            worth -= BROKEN * (not is_whole(fit))
            if worth > bar and not in_larger_grid(self._pyramid, fit):
                self.best, self._best_merit = fit, worth

    def _bar(self, fit: Fit) -> float:
        """The merit to beat. A grid at the picture's edge may be the corner of squared paper."""
        best = self.best
        if best is None:
            return 0.0
        middles_px = (each.lattice.to_pixels(each.lattice.extent / 2) for each in (fit, best))
        if math.dist(*middles_px) < ELSEWHERE * max(fit.lattice.pitch_px, best.lattice.pitch_px):
            return self._best_merit
        handicap = is_cut_off(self._pyramid, fit) - is_cut_off(self._pyramid, best)
        return self._best_merit + CUT_OFF * handicap


def is_cut_off(pyramid: Pyramid, fit: Fit) -> bool:
    """The tip of a corner may be out of view, since no piece can stand there."""
    return not pyramid.holds(fit.lattice.to_pixels(fit.lattice.outline(-0.15))).all()


def merit(fit: Fit | None) -> float:
    """About the share of the lines that show, marked down if they are crooked, faint or patchy."""
    if fit is None:
        return 0.0
    sides = fit.seen[fit.lines.stations.outward == 0].reshape(-1, STATIONS_PER_CELL)
    inner = (sides @ UNCROWDED).sum() / (len(sides) * UNCROWDED.sum())
    anywhere = 1 - np.count_nonzero(fit.missing) / len(fit.missing)
    crookedness, faintness = np.abs(fit.bends).mean(), max(CLEAR_CONTRAST - fit.lines.contrast, 0)
    patchiness = max(EVEN_INK - evenness(fit.ink[fit.ink > 0]), 0)
    return float(
        0.75 * inner + 0.25 * anywhere - 4 * crookedness - 1.5 * faintness - 0.6 * patchiness
    )


def evenness(ink: Array) -> float:
    """How strong the fainter parts of the lines are, beside the bolder ones."""
    return float(quantile(ink, 0.25) / quantile(ink, 0.75)) if len(ink) else 0.0


def share_seen(fit: Fit) -> float:
    return float(fit.seen[fit.lines.stations.outward == 0].mean())


def is_whole(fit: Fit) -> bool:
    """Whether the lines show about as well as they would with only pieces on them."""
    sides = fit.seen[fit.lines.stations.outward == 0].reshape(-1, STATIONS_PER_CELL)
    return bool((sides.sum(axis=1) < 2).sum() <= 1 and sides.mean() >= WHOLE_SHARE)


def is_grid(fit: Fit) -> bool:
    """Whether unbroken lines run both ways, as they do not in texture or round a lone square."""
    if fit.lattice.pitch_px < SMALLEST_PITCH_PX:
        return False
    if is_whole(fit) and merit(fit) > CONVINCING:  # on a full board, pieces break nearly every line
        return True
    stations = fit.lines.stations
    sides = (fit.seen & (stations.outward == 0)).reshape(-1, STATIONS_PER_CELL)
    unbroken = stations.axis[::STATIONS_PER_CELL][sides.mean(axis=1) >= 0.75]
    return share_seen(fit) >= PARTIAL_SHARE and len(unbroken) >= 3 and len(set(unbroken)) == 2
