"""Which points hold a stone, and which stones stand on no point."""

import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import median
from ttt_pi.vision.large import signs
from ttt_pi.vision.large.points import ASTRIDE, Placed, Points
from ttt_pi.vision.large.rounds import (
    CLEAR_CIRCLE,
    FAINT_CIRCLE,
    PLAIN_CIRCLE,
    SOME_CIRCLE,
    WHOLE_CIRCLE,
)
from ttt_pi.vision.large.stones import distances
from ttt_pi.vision.pyramid import Array

LEAST_PITCH_PX = 13  # below this, lines blur away in a hole among stones, and it looks white


def place_stones(points: Points) -> Placed:
    circles, nearest = points.circles, points.nearest
    possible = points.on_point & (circles.colour != "") & ~points.fingertip
    # The shine on a black stone can pass for lines, but nothing white lies under real ones.
    lined = possible & (circles.colour == Colour.WHITE) & (points.crossing_shown[nearest] == 1)
    if lined.any():
        possible &= ~(lined & points.crossed_plainly[nearest])
    plain = _plain(points, possible)
    rows = np.flatnonzero(plain | _faint(points, possible, plain))
    best_last = {int(nearest[row]): row for row in rows[::-1].tolist()}
    return dict(sorted(best_last.items()))


def _plain(points: Points, possible: Array) -> Array:
    """The more that speaks against a stone, the rounder it must be."""
    circles = points.circles
    black = circles.colour == Colour.BLACK
    least = np.where(
        points.crossing_shown[points.nearest] > 0.5,
        np.where(black, CLEAR_CIRCLE, WHOLE_CIRCLE),
        np.where(circles.stands_out, SOME_CIRCLE, CLEAR_CIRCLE),
    )
    stone = possible & (circles.score > least)
    # Only its neighbours excuse a poor rim.
    apart = distances(circles.centre, circles.centre[stone])
    hemmed_in = ((apart > 0.7) & (apart < 1.2)).sum(axis=1) >= 2
    return np.asarray(stone & ((circles.score > PLAIN_CIRCLE) | (hemmed_in & black)))


def _faint(points: Points, possible: Array, plain: Array) -> Array:
    """White stones on a white board, which show by the lines that they hide, or by a shadow."""
    circles, nearest, score = points.circles, points.nearest, points.circles.score
    shown, white = points.crossing_shown[nearest], circles.colour == Colour.WHITE
    # One must be about as round as the other white stones, and rounder than flaws of bare board.
    share = 0.7 if median(circles.stands_out[plain & white]) else 0.4
    flaws = score[(points.off < ASTRIDE) & (shown > 0.75) & ~plain]
    least = max(share * median(score[plain & white]), 1.3 * median(flaws) * (len(flaws) > 5))
    faint = possible & white & ~plain & ~circles.is_dazzled & (score > max(least, SOME_CIRCLE))
    if not faint.any():
        return np.asarray(faint)
    faint &= points.pitch_px[nearest] > LEAST_PITCH_PX
    if not points.board.on_crossings:
        return np.asarray(
            faint & (signs.shadowed(points.surface)[nearest] | (score > PLAIN_CIRCLE))
        )
    clear = faint & (shown <= 0.25)
    faint = clear | (faint & (shown <= 0.5) & (score > FAINT_CIRCLE) & (clear.sum() >= 3))
    led_to = signs.lines_lead_to(points.board, points.mask(nearest[plain | faint]))
    return np.asarray(faint & led_to[nearest])


def stray_points(points: Points, placed: Placed) -> Array:
    """Those nearest to each stone that stands on no point."""
    circles, rows = points.circles, list(placed.values())
    between = (points.off > 0.2) & (points.off < 0.6) & (circles.colour != "")
    between[rows] = False
    # The gap among stones is round too, and has the colour of the board.
    alone = (distances(circles.centre, circles.centre[rows]) >= 0.9).all(axis=1)
    faint = (circles.score > CLEAR_CIRCLE) & alone & points.board.on_crossings
    plain = circles.stands_out & (circles.score > PLAIN_CIRCLE)
    return np.unique(points.nearest[between & (faint | plain)])
