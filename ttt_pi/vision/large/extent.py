"""Decides whether the lines that were found are all of the board that was asked for."""

from itertools import product

import cv2
import numpy as np

from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import grey, median
from ttt_pi.vision.large.board import CLOSE, Board, settle
from ttt_pi.vision.large.growth import is_viewable
from ttt_pi.vision.large.rounds import PLAIN_CIRCLE, find_rounds
from ttt_pi.vision.large.ruling import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Ruling,
    adjust,
    crossings,
    measure,
    spanning,
)
from ttt_pi.vision.large.surface import Surface
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.reading import Status
from ttt_pi.vision.refusals import Refusal

# Each side's crossings, and the arm that leads outwards from them. `arm ^ 1` leads inwards.
SIDES = ((np.s_[:, 0], LEFT), (np.s_[:, -1], RIGHT), (np.s_[0], UP), (np.s_[-1], DOWN))
MOST_HIDDEN = 8  # lines, each way
OUT_OF_VIEW = "the board is partly out of view: move it to the middle"


def placements(
    pyramid: Pyramid, found: Ruling, grid: Grid, on_crossings: bool | None
) -> list[Board]:
    """The boards of this size that hold every line found. Stones may hide their outer lines."""
    ways = [found.lattice] if grid.rows == grid.columns else [found.lattice, _turned(found.lattice)]
    modes = (True, False) if on_crossings is None else (on_crossings,)
    options = [
        (lines, crossed, (np.array([grid.columns, grid.rows]) - crossed - lines.extent).astype(int))
        for lines, crossed in product(ways, modes)
    ]
    for lines, crossed, missing in sorted(options, key=lambda option: option[2].sum()):
        if missing.min() < 0 or missing.max() > (MOST_HIDDEN if crossed else 2):
            continue
        places = _completed(pyramid, lines, crossed, missing) if missing.any() else [lines]
        boards = [settle(pyramid, place.upright(), crossed) for place in places]
        if on_crossings is None and not crossed:
            boards = [board for board in boards if not _has_star_points(pyramid, board)]
        if boards:
            return [board for board in boards if not runs_on(pyramid, board)]
    return []


def _turned(lines: Lattice) -> Lattice:
    turn = np.array([(0, 1, 0), (-1, 0, lines.grid.rows), (0, 0, 1)])
    grid = Grid(lines.grid.columns, lines.grid.rows)
    return Lattice(grid, lines.size_px, lines.homography @ turn, lines.barrel)


def _completed(
    pyramid: Pyramid, lines: Lattice, on_crossings: bool, missing: Array
) -> list[Lattice]:
    """The ways to add the missing lines so that each has stones on it, or lines running to it."""
    wide = spanning(lines, -missing, lines.extent + missing)
    if not is_viewable(wide):
        return []
    board = settle(pyramid, wide, on_crossings)
    shows = board.ruling.arms.sum(axis=2) > on_crossings
    if on_crossings:
        rounds = find_rounds(Surface.of(pyramid, board))
        centres = rounds.centres[rounds.scores > PLAIN_CIRCLE]
        near = (np.abs(centres % 1 - 0.5) < 0.4) & (centres > 0) & (centres < board.lattice.extent)
        columns, rows = centres[near.all(axis=1)].astype(int).T
        shows[rows, columns] = True
    wanted, places = lines.extent.astype(int) + missing, []
    for low in np.array(list(product(*map(range, missing + 1)))):
        window = shows[low[1] : low[1] + wanted[1] + 1, low[0] : low[0] + wanted[0] + 1]
        if min(window.mean(axis=0).min(), window.mean(axis=1).min()) > 0.55:
            place = spanning(board.ruling.lattice, low, low + wanted)
            places.append(adjust(measure(pyramid, place)).lattice)
    return places


def _has_star_points(pyramid: Pyramid, board: Board) -> bool:
    """Dots on the crossings show that play is there, even on an empty board."""
    lines = board.ruling.lattice
    steps = 0.07 * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    spots = lines.to_pixels(crossings(lines)[1:-1, 1:-1, None] + steps)
    levels = grey(pyramid.sample(spots.reshape(-1, 4, 2), 1)).mean(axis=1)
    levels = levels.reshape(spots.shape[:2]).astype(np.float32)
    beside = cv2.morphologyEx(levels, cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8), anchor=(0, 0))
    darker = 1 - levels / (np.minimum(beside, cv2.medianBlur(levels, 3)) + 1)
    dotted = darker > 0.03 + 6 * median(np.abs(darker))
    return bool(np.count_nonzero(dotted & dotted[::-1] & dotted[:, ::-1]) >= 4)


def runs_on(pyramid: Pyramid, board: Board) -> bool:
    """Whether the lines may go on past the border, so that this is only part of a board."""
    lines, arms = board.ruling.lattice, board.ruling.arms
    open_sides = [(side, arm) for side, arm in SIDES if _leads_on(arms[side], arm)]
    hidden_sides = [side for side, arm in SIDES if arms[side][:, arm ^ 1].mean() < 0.4]
    if not open_sides and not hidden_sides:
        return False
    # A line ruled by hand overshoots, but stops short of where the next one would cross it.
    beyond = measure(pyramid, spanning(lines, -np.ones(2), lines.extent + 1), CLOSE).arms
    if any((beyond[side][1:-1].sum(axis=1) >= 3).mean() > 0.25 for side in hidden_sides):
        return True
    in_view = not open_sides or pyramid.holds(lines.to_pixels(lines.outline(0.8))).all()
    return not in_view or any(beyond[side][1:-1, arm ^ 1].mean() > 0.4 for side, arm in open_sides)


def _leads_on(arms: Array, outwards: int) -> bool:
    return bool(arms[:, outwards].sum() > max(0.6 * arms[:, outwards ^ 1].sum(), 2))


def wrong_size(lines: Lattice, grid: Grid) -> Refusal:
    rows, columns = lines.grid.rows + 1, lines.grid.columns + 1
    size, fewer = (
        f"{rows - n}" if rows == columns else f"{rows - n}x{columns - n}" for n in (0, 1)
    )
    return Refusal(
        Status.NO_BOARD,
        f"this board has {rows} × {columns} lines, and {grid.rows} × {grid.columns} points were "
        f"expected: set the size to {size}, or to {fewer} with the points in the cells",
    )


def explain_misfit(pyramid: Pyramid, found: Ruling, grid: Grid) -> Refusal:
    """Why these lines are not the board: it is of another size, or not all of it shows."""
    lines, arms = found.lattice, found.arms
    rows, columns = lines.grid.rows + 1, lines.grid.columns + 1
    counted, wanted = f"{rows} × {columns}", f"{grid.rows} × {grid.columns}"
    ends = all(
        arms[side][:, arm ^ 1].mean() > 0.3 and not _leads_on(arms[side], arm)
        for side, arm in SIDES
    )
    ends &= min(rows, columns) >= 4 and bool(found.meets.mean() > 0.3)
    ends &= rows == columns or grid.rows != grid.columns
    if ends or min(rows, columns) > max(grid.rows, grid.columns) + 1:
        return wrong_size(lines, grid)
    if not pyramid.holds(lines.to_pixels(lines.outline(1.2))).all():
        return Refusal(Status.UNSURE, f"{counted} lines show, and {OUT_OF_VIEW}")
    return Refusal(
        Status.OBSTRUCTED,
        f"only {counted} lines show clearly: uncover the board, clear some stones, "
        f"or check that it is {wanted}",
    )
