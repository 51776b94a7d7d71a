"""Signs, other than a circle, of what is on each playing point. Results go point by point."""

import cv2
import numpy as np

from ttt_pi.vision.arrays import DARK_FLOOR, grey, median, norm, quantile
from ttt_pi.vision.colours import chroma
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.ruling import CELL_PX, DOWN, LEFT, MIDDLE, RIGHT, UP
from ttt_pi.vision.large.stones import Circles
from ttt_pi.vision.large.surface import REACH, Surface, lightness
from ttt_pi.vision.pyramid import Array

BLURRED_LINE = 0.015  # its least depth, as a share of the level on both sides
SAMPLES = 5  # each way across a cell


def lines_lead_to(board: Board, occupied: Array) -> Array:
    """Whether crisp lines come right up to a crossing from each neighbour that has no stone."""
    depth = board.ruling.depth[..., :4] * board.arms
    crisp = (depth > 0.4 * median(depth[board.arms])) | occupied.reshape(*depth.shape[:2], 1)
    crisp = np.pad(crisp, ((1, 1), (1, 1), (0, 0)), constant_values=True)
    level = crisp[1:-1, :-2, RIGHT] & crisp[1:-1, 2:, LEFT]
    return np.ravel(level & crisp[:-2, 1:-1, DOWN] & crisp[2:, 1:-1, UP])


def inked_middles(surface: Surface) -> Array:
    """Whether each crossing itself shows. The shadow of a white stone can pass for arms alone."""
    levels = cv2.GaussianBlur(grey(surface.picture[surface.ruled]) + DARK_FLOOR, (3, 3), 0.7)
    darkest = cv2.erode(levels, np.ones((5, 5), np.uint8))[MIDDLE::CELL_PX, MIDDLE::CELL_PX]
    beside = [
        levels[MIDDLE + y :: CELL_PX, MIDDLE + x :: CELL_PX] for y in (-4, 4) for x in (-4, 4)
    ]
    depth = 1 - darkest / quantile(np.dstack(beside), 0.67)
    ruling = surface.board.ruling
    return np.ravel(depth > 0.45 * median(ruling.depth[ruling.seen]))


def lines_through(surface: Surface, reach_px: int) -> Array:
    """The depths of the two lines through each crossing, against the board to each side."""
    levels = grey(surface.picture[surface.ruled]) + DARK_FLOOR
    depths = []
    for across in (levels, cv2.transpose(levels)):
        strips = cv2.blur(across, (13, reach_px // 2))[:, MIDDLE::CELL_PX]
        strips = strips.reshape(-1, CELL_PX, strips.shape[1])
        flanks = np.minimum(
            strips[:, MIDDLE - reach_px : MIDDLE].max(axis=1),
            strips[:, MIDDLE : MIDDLE + reach_px + 1].max(axis=1),
        )
        depth = 1 - strips[:, MIDDLE - 1 : MIDDLE + 3].min(axis=1) / flanks
        depth *= depth > np.maximum(BLURRED_LINE, 0.2 * cv2.medianBlur(depth, 5))
        depths.append(np.ravel(depth if across is levels else depth.T))
    return np.column_stack(depths)


def crossed_plainly(surface: Surface) -> Array:
    """Whether both lines run right through each crossing."""
    ruling = surface.board.ruling
    return np.asarray(
        lines_through(surface, 4).min(axis=1) > 0.2 * median(ruling.depth[ruling.seen])
    )


def cut_sides(board: Board, occupied: Array) -> Array:
    """Cells with a side that is hidden, though no stone stands beside it."""
    arms, grid = board.arms, board.lattice.grid
    taken = np.pad(occupied.reshape(grid.rows, grid.columns), 1)
    level = ~(arms[:, :-1, RIGHT] | arms[:, 1:, LEFT] | taken[:-1, 1:-1] | taken[1:, 1:-1])
    upright = ~(arms[:-1, :, DOWN] | arms[1:, :, UP] | taken[1:-1, :-1] | taken[1:-1, 1:])
    for border in (level[0], level[-1], upright[:, 0], upright[:, -1]):
        border &= border.mean() < 0.6  # some boards have no outer line
    return np.asarray(level[:-1] | level[1:] | upright[:, :-1] | upright[:, 1:]).ravel()


def shadowed(surface: Surface) -> Array:
    """Cells with a narrow shadow in them, which may be all that shows of a white stone."""
    grid, edge = surface.board.lattice.grid, REACH * CELL_PX
    levels = cv2.GaussianBlur(grey(surface.wiped[edge:-edge, edge:-edge]) + DARK_FLOOR, (3, 3), 0)
    dips = 1 - levels / cv2.morphologyEx(levels, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    cells = dips.reshape(grid.rows, CELL_PX, grid.columns, CELL_PX)[:, 4:-3, :, 4:-3].swapaxes(1, 2)
    depth = quantile(cells.reshape(grid.cell_count, -1), 0.93)
    return np.asarray(depth > 2 * quantile(depth, 0.25) + 0.02)


def discoloured(surface: Surface, circles: Circles, stones: list[int]) -> tuple[Array, Array]:
    """Points where much of what no stone covers is unlike the board; and not just darker."""
    lattice = surface.board.lattice
    steps = np.linspace(-0.32, 0.32, SAMPLES)
    spots = lattice.cell_centres()[:, None] + np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
    # Past the outer lines there may be a frame, or the table.
    inset = 0.5 * surface.board.on_crossings
    spots = np.where(spots < inset, 2 * inset - spots, spots)
    spots = np.where(spots > lattice.extent - inset, 2 * (lattice.extent - inset) - spots, spots)
    colours, paper = surface.at(spots).astype(np.float32), surface.paper_at(spots)
    level, tint = lightness(colours, paper), norm(chroma(colours) - chroma(paper))
    free = ~surface.at(spots, surface.discs(circles.centre[stones], 1.25 * circles.radius))
    dark, tinted = level < 0.55, (tint > 0.1 + 0.2 * np.abs(1 - level)) | (level > 1.45)
    # A star point covers less.
    return ((dark | tinted) & free).mean(axis=1) > 0.42, (tinted & free).mean(axis=1) > 0.42
