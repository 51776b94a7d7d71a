"""Accounts for every playing point: it shows a stone or bare board, or the frame is refused."""

import cv2
import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.game.notation import cell_name
from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import median
from ttt_pi.vision.large import signs
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.rounds import LEAST_SCORE, PLAIN_CIRCLE
from ttt_pi.vision.large.ruling import BOLD
from ttt_pi.vision.large.stones import WHOLE_CIRCLE, Circles, distances
from ttt_pi.vision.large.surface import Surface
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.reading import Status
from ttt_pi.vision.refusals import Refusal

ASTRIDE = 0.38  # cells from its point, along a row or a column, past which a stone is on none
# Scores of circles.
SOME_CIRCLE = 0.27  # will do for a stone that other signs vouch for
FAINT_CIRCLE = 0.33  # may be a white stone on a white board
STRAY_CIRCLE = 0.5  # is something, even where the lines show
MOST_NAMED = 6


def place_stones(surface: Surface, circles: Circles) -> dict[int, int]:
    """The row of `circles` that stands on each occupied point."""
    board, score = surface.board, circles.score
    point, off = _nearest_points(board, circles)
    # A finger that reaches past the outer points hides lines on its way.
    outer = ((circles.foot < 1) | (circles.foot > board.lattice.extent - 1)).any(axis=1)
    possible = (off < ASTRIDE) & (circles.colour != "") & ~(circles.runs_on & outer)
    shown = board.lines_shown[point] if board.on_crossings else np.zeros(len(point))
    plain = np.where(shown <= 0.5, STRAY_CIRCLE, WHOLE_CIRCLE)
    plain[circles.stands_out] = np.where(shown > 0.75, PLAIN_CIRCLE, SOME_CIRCLE)[
        circles.stands_out
    ]
    stone = possible & (score > plain)

    faint = possible & ~stone & (circles.colour == Colour.WHITE) & ~circles.is_dazzled
    faint &= score > max(
        SOME_CIRCLE, 0.45 * median(score[stone & (circles.colour == Colour.WHITE)])
    )
    if board.on_crossings:
        clear = faint & (shown <= 0.25)
        faint = clear | (faint & (shown <= 0.5) & (score > FAINT_CIRCLE) & (clear.sum() >= 3))
        occupied = np.isin(np.arange(len(board.lines_shown)), point[stone | faint])
        faint &= signs.lines_lead_to(board, occupied)[point]
    elif faint.any():
        faint &= signs.shadowed(surface)[point] | (score > PLAIN_CIRCLE)
    return {int(point[row]): row for row in np.flatnonzero(stone | faint)[::-1].tolist()}


def unclear_points(surface: Surface, circles: Circles, placed: dict[int, int]) -> Array:
    """Those that hold no stone, and yet do not show bare board."""
    board, shown, rows = surface.board, surface.board.lines_shown, list(placed.values())
    point, off = _nearest_points(board, circles)
    roundness = np.zeros(len(shown))
    np.maximum.at(roundness, point[off < ASTRIDE], circles.score[off < ASTRIDE])
    occupied = np.isin(np.arange(len(shown)), list(placed))
    whites = circles.stands_out[rows][circles.colour[rows] == Colour.WHITE]
    white_shows = len(whites) >= 2 and whites.mean() > 0.7
    discoloured = signs.discoloured(surface, circles, rows)
    if board.on_crossings:
        # Some of a point's lines may be lost to blur, or to a stone that leans over it.
        hidden = (shown < 0.5) & ~occupied
        if hidden.any():
            hidden &= signs.blurred_lines(surface) + (shown > 0) * (1 + white_shows) < 2
        doubtful = PLAIN_CIRCLE if white_shows else FAINT_CIRCLE
        unclear = hidden | (roundness > np.where(shown > 0.5, STRAY_CIRCLE, doubtful))
        unclear |= discoloured & (board.faintest_arm.ravel() < BOLD)
    else:
        unclear = discoloured | signs.cut_sides(board, occupied) | (shown < 0.2)
        # Where one white stone is hard to see, so are the others.
        doubtful = LEAST_SCORE if len(whites) and not whites.any() else FAINT_CIRCLE
        unclear |= roundness > (PLAIN_CIRCLE if white_shows else doubtful)
        if not white_shows:
            unclear |= signs.shadowed(surface)
    return np.flatnonzero(unclear & ~occupied)


def stray_points(board: Board, circles: Circles, placed: dict[int, int]) -> Array:
    """Those nearest to each stone that stands on no point."""
    point, off = _nearest_points(board, circles)
    stray = (off > 0.2) & (off < 0.6) & (circles.colour != "") & ~circles.runs_on
    stray[list(placed.values())] = False
    # The gap among stones is round too, and has the colour of the board.
    crowded = (distances(circles.centre, circles.centre[list(placed.values())]) < 0.9).any(axis=1)
    faint = (circles.score > STRAY_CIRCLE) & ~crowded & board.on_crossings
    return np.unique(point[stray & (faint | circles.stands_out & (circles.score > PLAIN_CIRCLE))])


def refusal(grid: Grid, unclear: Array, stray: Array) -> Refusal | None:
    mask = np.zeros((grid.rows, grid.columns), np.uint8)
    mask.flat[np.setdiff1d(unclear, stray)] = 1
    areas = cv2.connectedComponentsWithStats(mask)[2][1:, cv2.CC_STAT_AREA]
    if areas.max(initial=0) >= 2:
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
