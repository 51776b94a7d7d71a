"""Accounts for every playing point: it shows a stone, or it shows bare board, or the frame fails."""

import cv2
import numpy as np

from ttt_pi.game.notation import cell_name
from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import norm
from ttt_pi.vision.colours import chroma
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.rounds import PLAIN_CIRCLE
from ttt_pi.vision.large.ruling import DOWN, LEFT, RIGHT, UP
from ttt_pi.vision.large.stones import Circles
from ttt_pi.vision.large.surface import Surface, lightness
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.reading import Status
from ttt_pi.vision.refusals import Refusal

ASTRIDE = 0.38  # cells from its point, along a row or a column, past which a stone is on none
SOME_CIRCLE = 0.27  # a score that will do for a stone whose colour leaves no doubt
FAINT_CIRCLE = 0.33  # and one that, in a cell, may be a white stone on white paper
STRAY_CIRCLE = 0.5
SAMPLES = 5  # each way across a cell
MOST_NAMED = 6


def place_stones(board: Board, circles: Circles) -> dict[int, int]:
    """The row of `circles` that stands on each occupied point."""
    point, off = _nearest_points(board, circles)
    plain = circles.score > PLAIN_CIRCLE
    if board.on_crossings:
        plain &= board.lines_shown[point] <= 0.5
    stone = plain | (circles.stands_out & (circles.score > SOME_CIRCLE))
    stone &= (off < ASTRIDE) & (circles.colour != "") & ~circles.runs_on
    return {int(point[row]): row for row in np.flatnonzero(stone)[::-1].tolist()}


def doubts(surface: Surface, circles: Circles, placed: dict[int, int]) -> tuple[Array, Array]:
    """The points that hold no stone and yet are not bare, and those with a stone out of place."""
    board = surface.board
    point, off = _nearest_points(board, circles)
    others = np.ones(len(point), bool)
    others[list(placed.values())] = False
    stray = others & (off < 0.6) & (circles.score > STRAY_CIRCLE) & (circles.colour != "")
    stray &= circles.stands_out | (off > 0.15)
    occupied = np.isin(np.arange(len(board.lines_shown)), list(placed))
    if board.on_crossings:
        hidden = board.lines_shown < 0.5
        half = board.lines_shown == 0.5  # as beside a stone that leans over it, or under one
        hidden[point[others & (off < ASTRIDE) & half[point] & (circles.score > FAINT_CIRCLE)]] = (
            True
        )
    else:
        hidden = _cut_sides(board, occupied) | (board.lines_shown < 0.2)
        hidden[point[others & (off < 0.3) & (circles.score > FAINT_CIRCLE)]] = True
    unclear = (hidden | _discoloured(surface, circles, list(placed.values()))) & ~occupied
    return np.flatnonzero(unclear), np.unique(point[stray & ~circles.runs_on])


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


def _cut_sides(board: Board, occupied: Array) -> Array:
    """Cells with a side that is hidden, though no stone stands beside it."""
    arms, grid = board.arms, board.lattice.grid
    taken = np.pad(occupied.reshape(grid.rows, grid.columns), 1)
    level = ~(arms[:, :-1, RIGHT] | arms[:, 1:, LEFT] | taken[:-1, 1:-1] | taken[1:, 1:-1])
    upright = ~(arms[:-1, :, DOWN] | arms[1:, :, UP] | taken[1:-1, :-1] | taken[1:-1, 1:])
    for border in (level[0], level[-1], upright[:, 0], upright[:, -1]):
        border &= border.mean() < 0.6  # some boards have no outer line
    return np.asarray(level[:-1] | level[1:] | upright[:, :-1] | upright[:, 1:]).ravel()


def _discoloured(surface: Surface, circles: Circles, stones: list[int]) -> Array:
    """Points where much of what no stone covers is neither board nor a shadow on it."""
    lattice = surface.board.lattice
    steps = np.linspace(-0.32, 0.32, SAMPLES)
    spots = lattice.cell_centres()[:, None] + np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
    colours, paper = surface.at(spots).astype(np.float32), surface.paper_at(spots)
    level, tint = lightness(colours, paper), norm(chroma(colours) - chroma(paper))
    foreign = (level < 0.55) | (tint > 0.1 + 0.2 * np.abs(1 - level)) | (level > 1.45)
    foreign &= ~surface.at(spots, surface.discs(circles.centre[stones], 1.25 * circles.radius))
    return np.asarray(foreign.mean(axis=1) > 0.42)  # a star point covers less
