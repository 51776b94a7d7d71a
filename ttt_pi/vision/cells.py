"""Checks that paper, lines and pieces account for all of the board. What is left is a refusal."""

from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import DARK_FLOOR, grey, median, norm, quantile
from ttt_pi.vision.colours import DEEPEST_SHADE, cell_corner_colours, chroma, has_hue_of
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.lines import FAINTEST_STEP, STATIONS_PER_CELL
from ttt_pi.vision.pieces import Disc, footprints
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.stalks import on_stalks
from ttt_pi.vision.traces import bare_paper

CELL_PX = 20
CLEARANCE = 0.09  # cells from a line or a piece within which it may tint the paper
FOREIGN_SHARE = 0.1  # of a cell
DARKEST = 0.4  # of the paper's level; no shadow is deeper
STRAY_SHARE = 0.05  # of a cell
SURE_OVER_BORDER = 0.8  # of the rim, for a piece to explain a gap in the border
MARKED = 0.15  # how far a middle may differ from its corners, as a share
CLIPPED = 252


@dataclass(frozen=True, eq=False)
class Surface:
    """The board from above, and which of its pixels should be bare paper."""

    fit: Fit
    discs: list[Disc]
    colours: Array
    bare: Array
    paper: Array  # BGR
    foreign: Array  # bare, yet not the paper's colour under any shadow or glare
    stalked: Array  # for each station, whether a finger leads away from it

    def by_cell(self, image: Array) -> Array:
        grid = self.fit.lattice.grid
        tiles = image.reshape(grid.rows, CELL_PX, grid.columns, CELL_PX, *image.shape[2:])
        return np.asarray(tiles.swapaxes(1, 2).reshape(-1, CELL_PX, CELL_PX, *image.shape[2:]))


def paper_colour(pyramid: Pyramid, fit: Fit) -> Array:
    """The usual colour of the cells' corners."""
    return quantile(cell_corner_colours(pyramid, fit).reshape(-1, 3), 0.5, axis=0)


def survey(pyramid: Pyramid, fit: Fit, discs: list[Disc], paper: Array) -> Surface:
    lattice = fit.lattice
    colours = lattice.rectify(pyramid, np.zeros(2), lattice.extent, CELL_PX).astype(np.float32)
    bare = bare_paper(fit, footprints(discs), CELL_PX, 0.0, CLEARANCE) > 0
    if bare.any():
        paper = quantile(colours[bare], 0.5, axis=0)
    foreign = bare & ~has_hue_of(cv2.blur(colours, (2, 2)), paper)
    return Surface(fit, discs, colours, bare, paper, foreign, on_stalks(pyramid, fit, discs))


def widely_hidden(fit: Fit) -> bool:
    """Whether a line is hidden for a whole side and more, which no pieces could explain."""
    line, run = fit.lines.stations.line, STATIONS_PER_CELL + 2
    gaps = np.convolve(fit.missing, np.ones(run), "valid") == run
    return bool((gaps & (line[run - 1 :] == line[: 1 - run])).any())


def covered_cells(surface: Surface) -> list[int]:
    """Cells that something reaches into. It must cross a line to get there, as no shadow does."""
    fit = surface.fit
    stations, lines = fit.lines.stations, fit.lines
    hidden, border = (
        (fit.missing | _crossed_edge(surface)) & ~_behind_pieces(surface),
        stations.outward != 0,
    )
    if lines.inked[border].any() and not (hidden & border).any():
        # Nothing has come in over the border, so a line between two pieces is only crowded.
        cells = {disc.cell(fit.lattice.grid) for disc in surface.discs if disc.certain}
        hidden &= stations.beside[[cell for cell in cells if cell is not None]].sum(axis=0) < 2
    crossed = beside_gaps(fit, hidden) | (stations.beside & surface.stalked).any(axis=1)
    crossed |= (stations.beside & hidden & border).sum(axis=1) >= 4  # a gap round a corner
    foreign, bare = (
        surface.by_cell(mask).mean(axis=(1, 2)) for mask in (surface.foreign, surface.bare)
    )
    # A cell that is another colour all over, inside drawn lines that show, was printed so.
    printed = (foreign > 0.8 * bare) & lines.inked[border].any()
    stained = (foreign > FOREIGN_SHARE) & ~printed
    return [int(cell) for cell in np.flatnonzero(crossed | stained)]


def beside_gaps(fit: Fit, hidden: Array) -> Array:
    """For each cell, whether a finger's width of one of its sides is among the hidden stations."""
    stations = fit.lines.stations
    gaps = hidden[:-2] & hidden[1:-1] & hidden[2:] & (stations.line[:-2] == stations.line[2:])
    return np.asarray((stations.beside[:, 1:-1] & gaps).any(axis=1))


def _crossed_edge(surface: Surface) -> Array:
    """Where a card's faint edge is lost, and the paper just inside it has changed colour too."""
    fit, stations = surface.fit, surface.fit.lines.stations
    crossed = np.zeros_like(fit.seen)
    for side in stations.borders:
        faded = (~fit.seen[side] & ~fit.missing[side]).any() and fit.seen[side].any()
        if faded and median(fit.strength[side]) > 1.5 * FAINTEST_STEP:
            inwards = np.eye(2)[stations.axis[side]] * stations.outward[side, None]
            x, y = ((stations.points[side] - 2 * CLEARANCE * inwards) * CELL_PX).astype(int).T
            inside = surface.colours[y, x]
            usual = quantile(inside[fit.seen[side]], 0.5, axis=0)
            crossed[side] = norm(inside - usual) > FAINTEST_STEP * (norm(usual) + DARK_FLOOR)
            crossed[side] &= surface.bare[y, x]
    return np.asarray(crossed & ~fit.seen)


def _behind_pieces(surface: Surface) -> Array:
    """The stations at which a piece hides the line, or merges with it."""
    fit = surface.fit
    points, lines = fit.lines.stations.points, fit.lines
    if fit.seen.all():
        return np.zeros(len(points), bool)
    x, y = np.minimum((points * CELL_PX).astype(int), np.array(surface.bare.shape[::-1]) - 1).T
    lighter = grey(surface.colours[y, x]) / (grey(surface.paper) + 1)
    inky = lighter > DEEPEST_SHADE if lines.light_ink else lighter < 1
    border = lines.stations.outward != 0
    behind, blur = np.zeros(len(points), bool), 1 / fit.lattice.pitch_px
    for disc in surface.discs:
        for centre, radius in footprints([disc]):
            gap = np.hypot(*(points - centre).T) - radius - lines.half_width
            merges = inky & ((disc.colour is Colour.WHITE) == lines.light_ink)
            hides = disc.support >= SURE_OVER_BORDER or ~border  # else it may be a fingertip
            behind |= np.where(merges, gap < 0.06 + 2 * blur, hides & (gap < 0.04 + blur / 2))
    return behind


def dazzled_cells(surface: Surface) -> list[int]:
    """Cells whose middles are so bright that a white piece would not show."""
    middle = slice(CELL_PX // 4, -CELL_PX // 4)
    clipped = surface.by_cell(surface.colours)[:, middle, middle].min(axis=3) >= CLIPPED
    return [int(cell) for cell in np.flatnonzero(clipped.mean(axis=(1, 2)) > 0.6)]


def marked_cells(surface: Surface) -> list[int]:
    """Cells whose middles are unlike their corners, or unlike the paper.

    A shadow or a sheen that comes in from one side and reaches the middle covers two corners.
    """
    # Without printed numbers, creases or specks.
    plain = cv2.medianBlur(surface.colours.astype(np.uint8), 7).astype(np.float32)
    smooth = surface.by_cell(plain)
    near, far, half = CELL_PX // 5, CELL_PX - 1 - CELL_PX // 5, CELL_PX // 2
    corners = np.sort(smooth[:, [near, near, far, far], [near, far, near, far]], axis=1)
    middle = smooth[:, half - 2 : half + 2, half - 2 : half + 2].reshape(len(smooth), -1, 3)
    level = quantile(middle, 0.5, axis=1)
    darker = np.maximum(corners[:, 1] - level, 0) / (
        corners[:, 2].max(axis=1)[:, None] + DARK_FLOOR
    )
    lighter = np.maximum(level - corners[:, 2], 0) / (norm(corners[:, 2])[:, None] + DARK_FLOOR)
    own = chroma(surface.paper)
    washed_out = grey(chroma(level) * own) < 0.4 * grey(own * own) - 0.002
    odd = (darker.max(axis=1) > MARKED) | (washed_out & (norm(lighter) > MARKED))
    odd |= norm(lighter) > 3 * MARKED
    # Wherever a piece that was not found lies, it is darker than shade or greyer than the paper.
    too_dark = (plain + DARK_FLOOR < DARKEST * (surface.paper + DARK_FLOOR)) @ np.ones(3) == 3
    too_grey = (grey(chroma(plain) * own) < 0.25 * grey(own * own)) & (norm(own) > 0.1)
    odd |= surface.by_cell(surface.bare & (too_dark | too_grey)).mean(axis=(1, 2)) > STRAY_SHARE
    return [int(cell) for cell in np.flatnonzero(odd)]
