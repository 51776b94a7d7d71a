"""Accounts for every playing point: it shows a stone or bare board, or the frame is refused."""

import cv2
import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.game.notation import cell_name
from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import median
from ttt_pi.vision.colours import is_pale
from ttt_pi.vision.large import signs
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.fingers import ROUNDEST, fingertips
from ttt_pi.vision.large.rounds import (
    CLEAR_CIRCLE,
    FAINT_CIRCLE,
    LEAST_SCORE,
    PLAIN_CIRCLE,
    SOME_CIRCLE,
    WHOLE_CIRCLE,
)
from ttt_pi.vision.large.ruling import BOLD
from ttt_pi.vision.large.stones import Circles, distances
from ttt_pi.vision.large.surface import Surface
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.reading import Status
from ttt_pi.vision.refusals import Refusal

ASTRIDE = 0.43  # cells from its point, along a row or a column, past which a stone is on none
IN_SHADE = 0.04  # the depth of a line that shows a dark point to be bare
LEAST_PITCH_PX = 13  # below this, lines blur away in a hole among stones, and it looks white
MOST_NAMED = 6


def place_stones(surface: Surface, circles: Circles) -> dict[int, int]:
    """The row of `circles` that stands on each occupied point."""
    board, score = surface.board, circles.score
    point, off = _nearest_points(board, circles)
    possible = (
        _on_points(board, circles, off) & (circles.colour != "") & ~fingertips(surface, circles)
    )
    shown = _crossings_shown(surface)[point] if board.on_crossings else np.zeros(len(point))
    # The shine on a black stone can pass for lines.
    despite_lines = np.where(circles.colour == Colour.BLACK, CLEAR_CIRCLE, WHOLE_CIRCLE)
    plain = np.where(
        shown > 0.5, despite_lines, np.where(circles.stands_out, SOME_CIRCLE, CLEAR_CIRCLE)
    )
    possible &= (
        (shown < 1) | (circles.colour == Colour.BLACK) | ~signs.crossed_plainly(surface)[point]
    )
    stone = possible & (score > plain)
    # Only its neighbours excuse a poor rim on a black stone.
    apart = distances(circles.centre, circles.centre[stone])
    hemmed_in = ((apart > 0.7) & (apart < 1.2)).sum(axis=1) >= 2
    stone &= (score > PLAIN_CIRCLE) | (hemmed_in & (circles.colour == Colour.BLACK))

    faint = possible & ~stone & (circles.colour == Colour.WHITE) & ~circles.is_dazzled
    # It must be about as round as the other white stones, and rounder than the flaws of bare board.
    whites = stone & (circles.colour == Colour.WHITE)
    fellows = median(score[whites]) * (0.7 if median(circles.stands_out[whites]) else 0.4)
    flaws = score[(off < ASTRIDE) & (shown > 0.75) & ~stone]
    faint &= score > max(SOME_CIRCLE, fellows, 1.3 * median(flaws) * (len(flaws) > 5))
    faint &= _local_pitch_px(board)[point] > LEAST_PITCH_PX
    if board.on_crossings:
        clear = faint & (shown <= 0.25)
        faint = clear | (faint & (shown <= 0.5) & (score > FAINT_CIRCLE) & (clear.sum() >= 3))
        occupied = np.isin(np.arange(len(board.lines_shown)), point[stone | faint])
        faint &= signs.lines_lead_to(board, occupied)[point]
    elif faint.any():
        faint &= signs.shadowed(surface)[point] | (score > PLAIN_CIRCLE)
    return {int(point[row]): row for row in np.flatnonzero(stone | faint)[::-1].tolist()}


def unclear_points(
    surface: Surface, circles: Circles, placed: dict[int, int]
) -> tuple[Array, bool]:
    """Those that show neither a stone nor bare board, and whether something covers them."""
    board, shown, rows = surface.board, surface.board.lines_shown, list(placed.values())
    point, off = _nearest_points(board, circles)
    near = _on_points(board, circles, off)
    roundness = np.zeros(len(shown))
    np.maximum.at(roundness, point[near], circles.score[near])
    occupied = np.isin(np.arange(len(shown)), list(placed))
    whites = circles.stands_out[rows][circles.colour[rows] == Colour.WHITE]
    white_shows = len(whites) >= 2 and whites.mean() > 0.7
    doubtful = PLAIN_CIRCLE if white_shows else FAINT_CIRCLE
    unlike, tinted = signs.discoloured(surface, circles, rows)
    if board.on_crossings:
        crisp = _crossings_shown(surface)
        unclear = ((crisp < 0.5) | unlike) & ~occupied
        if unclear.any():
            # A point's lines may be lost to blur, to deep shade or to a stone that leans over it.
            blurred = (signs.lines_through(surface, 8) > 0).sum(axis=1)
            clues = blurred + (shown > 0) + (shown > 0) * (white_shows & (roundness < FAINT_CIRCLE))
            hidden = (crisp < 0.5) & (clues < 2)
            shaded = (
                unlike
                & (signs.lines_through(surface, 4).max(axis=1) > IN_SHADE)
                & (roundness < FAINT_CIRCLE)
            )
            shaded &= ~_beside(occupied, board.lattice.grid)  # where a black stone may show no rim
            unclear = (
                hidden | unlike & ((board.faintest_arm.ravel() < BOLD) | (crisp < 1))
            ) & ~shaded
        unclear |= roundness > np.where(crisp > 0.5, CLEAR_CIRCLE, doubtful)
        if not white_shows:  # the shadows of a white stone and its neighbours can pass for lines
            unclear |= (
                roundness > (FAINT_CIRCLE if len(whites) else PLAIN_CIRCLE)
            ) & ~signs.crossed_plainly(surface)
    else:
        # In a cell there are no lines to vouch that a faint circle is nothing.
        if not whites.any() and (
            len(whites) or is_pale(surface.paper_at(board.lattice.extent[None, None] / 2))
        ):
            doubtful = LEAST_SCORE
        unclear = unlike | signs.cut_sides(board, occupied) | (shown < 0.2) | (roundness > doubtful)
        if not white_shows:
            unclear |= signs.shadowed(surface)
    fingers = fingertips(surface, circles) & near
    unclear[point[fingers & (circles.score > PLAIN_CIRCLE)]] = True
    unclear &= ~occupied
    if not unclear.any():
        return np.flatnonzero(unclear), False
    # What has the outline and the colour of a stone is a doubt. Anything else is in the way.
    strange = (circles.colour == "") & (circles.score > PLAIN_CIRCLE) & (circles.score < ROUNDEST)
    fingers |= strange & near
    stonelike = np.zeros_like(unclear)
    stonelike[point[near & (circles.colour != "") & (circles.score > SOME_CIRCLE)]] = True
    covered = (unclear & tinted).any() or unclear[point[fingers]].any()
    shapeless = unclear & (unlike | ~stonelike & (board.on_crossings | (shown < 0.8)))
    return np.flatnonzero(unclear), bool(covered or _two_touch(shapeless, board.lattice.grid))


def _on_points(board: Board, circles: Circles, off: Array) -> Array:
    """The lower the camera, the less surely a stone's place is known."""
    if not len(off):
        return np.zeros(0, bool)
    near = off < ASTRIDE - 0.07 * np.hypot(*board.lattice.lean(circles.centre).T)
    if board.on_crossings:
        return np.asarray(near)
    # The gap among four stones is round too.
    gap = np.hypot(*(circles.centre - circles.centre.round()).T) < 0.35
    return np.asarray(
        near & (circles.stands_out | ~gap & ((off < 0.2) | (circles.score > FAINT_CIRCLE)))
    )


def _crossings_shown(surface: Surface) -> Array:
    return np.asarray(np.minimum(surface.board.lines_shown, 0.25 + signs.inked_middles(surface)))


def _local_pitch_px(board: Board) -> Array:
    """At each point, the shorter of the steps to the next row and to the next column."""
    here, *beside = board.lattice.to_pixels(
        board.lattice.cell_centres() + np.array([[(0, 0)], [(1, 0)], [(0, 1)]])
    )
    return np.asarray(np.linalg.norm(np.array(beside) - here, axis=2).min(axis=0))


def _beside(points: Array, grid: Grid) -> Array:
    mask = points.reshape(grid.rows, grid.columns).astype(np.uint8)
    return np.ravel(cv2.dilate(mask, np.ones((3, 3), np.uint8)) > 0)


def _two_touch(points: Array, grid: Grid) -> bool:
    mask = points.reshape(grid.rows, grid.columns).astype(np.uint8)
    return bool(cv2.connectedComponents(mask)[0] - 1 < points.sum())


def stray_points(board: Board, circles: Circles, placed: dict[int, int]) -> Array:
    """Those nearest to each stone that stands on no point."""
    point, off = _nearest_points(board, circles)
    stray = (off > 0.2) & (off < 0.6) & (circles.colour != "")
    stray[list(placed.values())] = False
    # The gap among stones is round too, and has the colour of the board.
    crowded = (distances(circles.centre, circles.centre[list(placed.values())]) < 0.9).any(axis=1)
    faint = (circles.score > CLEAR_CIRCLE) & ~crowded & board.on_crossings
    return np.unique(point[stray & (faint | circles.stands_out & (circles.score > PLAIN_CIRCLE))])


def refusal(grid: Grid, unclear: Array, covered: bool, stray: Array) -> Refusal | None:
    if covered and len(np.setdiff1d(unclear, stray)):
        return Refusal(Status.OBSTRUCTED, f"something covers {_named(grid, unclear)}: take it away")
    if len(stray):
        return Refusal(
            Status.UNSURE, f"a stone is between points, near {_named(grid, stray)}: centre it"
        )
    if len(unclear):
        return Refusal(
            Status.UNSURE,
            f"cannot tell what is on {_named(grid, unclear)}: clear it, or light it more evenly",
        )
    return None


def _named(grid: Grid, points: Array) -> str:
    names = ", ".join(cell_name(grid, point) for point in points[:MOST_NAMED].tolist())
    return names if len(points) <= MOST_NAMED else f"{names} and {len(points) - MOST_NAMED} more"


def _nearest_points(board: Board, circles: Circles) -> tuple[Array, Array]:
    extent = board.lattice.extent
    nearest = np.clip(np.floor(circles.foot), 0, extent - 1)
    point = (nearest[:, 1] * extent[0] + nearest[:, 0]).astype(int)
    return point, np.abs(circles.foot - nearest - 0.5).max(axis=1, initial=0)
