"""Reads one frame: the board, its pieces and the spares, or the reason why it cannot."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ttt_pi.game.colour import EMPTY
from ttt_pi.grid import Grid
from ttt_pi.vision.board import find_board, is_cut_off, is_whole
from ttt_pi.vision.cells import dazzled_cells, marked_cells
from ttt_pi.vision.covering import covered_cells, widely_hidden
from ttt_pi.vision.discs import find_discs
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.large.still import is_large, read_large
from ttt_pi.vision.pieces import Disc, as_pieces
from ttt_pi.vision.pyramid import Pyramid
from ttt_pi.vision.reading import Frame, Pixel, Reading, Status
from ttt_pi.vision.refusals import Refusal, explain_no_board
from ttt_pi.vision.surface import Surface, paper_colour, survey

CONTEST_GRID = Grid()
COVERED = "something covers {}: take it away"
UNDECIDED = 0.06  # a piece whose centre is this near a line, in cells, is in neither cell
BESIDE = 0.12  # and a spare's is at least this far past the border


def read_table(
    frame: Frame, grid: Grid = CONTEST_GRID, on_crossings: bool | None = None
) -> Reading:
    """Reads a still, knowing nothing beforehand. The top row is the one nearest the image's top.

    `grid` counts playing points. Unless `on_crossings` says, a large board's lines tell where
    play is. Boards under 4 × 4 are played in the cells.
    """
    pyramid = Pyramid(frame)
    if is_large(grid):
        return read_large(pyramid, grid, on_crossings)
    fit = find_board(pyramid, grid)
    return read_board(pyramid, fit) if fit else explain_no_board(pyramid, grid)


def read_board(pyramid: Pyramid, fit: Fit) -> Reading:
    """Reads the pieces on and around a board that has been found."""
    return describe(fit, examine(pyramid, fit))


def examine(pyramid: Pyramid, fit: Fit) -> list[Disc] | Refusal:
    """The pieces and the spares, in board coordinates, once all else is accounted for."""
    if is_cut_off(pyramid, fit):
        in_view = pyramid.holds(fit.lattice.to_pixels(fit.lines.stations.points))
        if (fit.missing & in_view).mean() > 0.12:
            return Refusal(Status.OBSTRUCTED, "something covers much of the board: take it away")
        return Refusal(Status.UNSURE, "the board is partly out of view: move it to the middle")
    paper = paper_colour(pyramid, fit)
    discs = [] if widely_hidden(fit) else find_discs(pyramid, fit, paper)
    refusal = _first_refusal(survey(pyramid, fit, discs, paper))
    return refusal or [disc for disc in discs if disc.certain and disc.colour]


def describe(fit: Fit, found: list[Disc] | Refusal) -> Reading:
    """What `examine` found, in the frame's pixels."""
    lattice, lines_px = fit.lattice, _lines_px(fit)
    if isinstance(found, Refusal):
        return Reading(found.status, found.reason, lines_px=lines_px)
    every = as_pieces(found, lattice)
    placed = {piece.cell: piece for piece in every if piece.cell is not None}
    spares = [piece for piece in every if piece.cell is None]
    cells = range(lattice.grid.cell_count)
    return Reading(
        Status.OK,
        cells="".join(placed[cell].colour if cell in placed else EMPTY for cell in cells),
        angle_deg=lattice.angle_deg,
        centres_px=tuple((x, y) for x, y in lattice.to_pixels(fit.cell_centres()).tolist()),
        pieces=tuple(placed[cell] for cell in sorted(placed)),
        spares=tuple(sorted(spares, key=lambda spare: (spare.colour, spare.centre_px[1]))),
        lines_px=lines_px,
    )


def _lines_px(fit: Fit) -> tuple[tuple[Pixel, ...], ...]:
    grid = fit.lattice.grid
    corners = np.indices((grid.columns + 1, grid.rows + 1)).T
    pixels = fit.lattice.to_pixels(corners)
    lines = pixels.tolist() + pixels.swapaxes(0, 1).tolist()
    return tuple(tuple((x, y) for x, y in line) for line in lines)


def _first_refusal(surface: Surface) -> Refusal | None:
    grid = surface.fit.lattice.grid
    on_board = [(cell, disc) for disc in surface.discs if (cell := disc.cell(grid)) is not None]
    placed = [(cell, disc) for cell, disc in on_board if disc.certain]
    occupied = [cell for cell, _ in placed]
    covered, dazzled = set(covered_cells(surface)), set(dazzled_cells(surface)) - set(occupied)
    if not covered and not is_whole(surface.fit):
        return Refusal(Status.OBSTRUCTED, "the lines are hidden: centre the pieces in their cells")
    faults = {
        "glare on {}: move the lamp, or lower the exposure": dazzled,
        COVERED: covered,
        "more than one piece in {}: leave one": {c for c in occupied if occupied.count(c) > 1},
        "a piece is astride a line of {}: move it into its cell, or off the board": {
            cell for disc in surface.discs if (cell := _cell_astride(disc, grid)) is not None
        },
        "the piece in {} is neither black nor white: check it, and the lamp for glare": {
            cell for cell, disc in placed if disc.colour is None
        },
        "cannot tell what is in {}: clear it, or light it more evenly": {
            cell for cell in [*dict(on_board), *marked_cells(surface)] if cell not in occupied
        },
    }
    for reason, cells in faults.items():
        if cells:
            return refusal_for(reason, cells)
    return None


def _cell_astride(disc: Disc, grid: Grid) -> int | None:
    """The nearest cell to a piece that is neither clearly in one nor clearly beside the board."""
    nearest = replace(disc, centre=disc.centre.clip(0, (grid.columns - 1e-9, grid.rows - 1e-9)))
    is_near = math.dist(disc.centre, nearest.centre) < BESIDE
    on_a_line = np.abs(nearest.centre - nearest.centre.round()).min() < UNDECIDED
    return nearest.cell(grid) if disc.certain and is_near and on_a_line else None


def refusal_for(reason: str, cells: Collection[int]) -> Refusal:
    numbers = ", ".join(str(cell + 1) for cell in sorted(cells))
    status = Status.OBSTRUCTED if reason == COVERED else Status.UNSURE
    return Refusal(status, reason.format(f"cell{'s' * (len(cells) > 1)} {numbers}"))
