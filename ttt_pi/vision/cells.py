"""Checks that paper, lines and pieces account for all of the board. What is left is a refusal."""

from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import DARK_FLOOR, grey, median, norm, quantile
from ttt_pi.vision.bare import bare_paper
from ttt_pi.vision.colours import DEEPEST_SHADE, cell_corner_colours, chroma, has_hue_of, is_pale
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.lines import FAINTEST_STEP, STATIONS_PER_CELL
from ttt_pi.vision.pieces import Disc, footprints, under_a_piece
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.stalks import on_stalks

CELL_PX = 20
CLEARANCE = 0.09  # cells from a line or a piece within which it may tint the paper
CLEARANCE_PX = 2.8  # or this, in a small picture
FOREIGN_SHARE = 0.1  # of a cell
DARKEST = 0.4  # of the paper's level; no shadow is deeper
STRAY_SHARE = 0.05  # of a cell
SURE_OVER_BORDER = 0.8  # of the rim, for a piece to explain a gap in the border
PAPERS_HUE = 0.04  # in chroma; no skin is so like white paper
SHADED = 0.88  # of the paper's level
TOUCHING = 0.2  # cells
MARKED = 0.15  # how far a middle may differ from its corners, as a share
CLIPPED = 252
FAINT_LINE = 0.13  # in contrast
FINGER_STATIONS = 3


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
    clearance = max(CLEARANCE, CLEARANCE_PX / lattice.pitch_px)
    bare = bare_paper(fit, footprints(discs), CELL_PX, 0.0, clearance) > 0
    if bare.any():
        paper = quantile(colours[bare], 0.5, axis=0)
    foreign = bare & ~has_hue_of(cv2.blur(colours, (2, 2)), paper)
    return Surface(fit, discs, colours, bare, paper, foreign, on_stalks(pyramid, fit, discs))


def widely_hidden(fit: Fit) -> bool:
    """Whether a line is hidden for a whole side and more, and the border is broken too."""
    line, run = fit.lines.stations.line, STATIONS_PER_CELL + 2
    if np.count_nonzero(~fit.seen[fit.lines.stations.outward != 0]) < FINGER_STATIONS:
        return False
    gaps = np.convolve(fit.missing, np.ones(run), "valid") == run
    return bool((gaps & (line[run - 1 :] == line[: 1 - run])).any())


def covered_cells(surface: Surface) -> list[int]:
    """Cells that something reaches into. It must cross a line to get there, as no shadow does."""
    fit = surface.fit
    stations, lines = fit.lines.stations, fit.lines
    hidden = (fit.missing & ~_faded(surface) | _crossed_edge(surface)) & ~_behind_pieces(surface)
    border = stations.outward != 0
    if lines.inked[border].any() and not (hidden & border).any():
        # Nothing has come in over the border, so a line between two pieces is only crowded.
        cells = {disc.cell(fit.lattice.grid) for disc in surface.discs if disc.certain}
        hidden &= stations.beside[[cell for cell in cells if cell is not None]].sum(axis=0) < 2
        # A line may also be lost in a shadow. Only where it is lighter may a piece lie on it.
        hidden &= _lightness_at_stations(surface) > SHADED
    crossed = beside_gaps(fit, hidden) | (stations.beside & surface.stalked).any(axis=1)
    crossed |= (stations.beside & hidden & border).sum(
        axis=1
    ) >= FINGER_STATIONS  # a gap round a corner
    foreign, bare = (
        surface.by_cell(mask).mean(axis=(1, 2)) for mask in (surface.foreign, surface.bare)
    )
    # A cell that is another colour all over, inside drawn lines that show, was printed so.
    printed = (foreign > 0.8 * bare) & lines.inked[border].any()
    stained = (foreign > FOREIGN_SHARE) & ~printed
    return sorted({*np.flatnonzero(crossed | stained).tolist(), *_touched_pieces(surface)})


def _touched_pieces(surface: Surface) -> set[int]:
    """Cells in which something round, of neither a piece's nor the paper's hue, lies on a piece."""
    grid, discs = surface.fit.lattice.grid, surface.discs
    return {
        cell
        for disc in discs
        if disc.support and not disc.colour and not has_hue_of(disc.face, surface.paper)
        if (cell := disc.cell(grid)) is not None and not disc.certain and under_a_piece(disc, discs)
    }


def beside_gaps(fit: Fit, hidden: Array) -> Array:
    """For each cell, whether a finger's width of one of its sides is among the hidden stations."""
    stations = fit.lines.stations
    gaps = hidden[:-2] & hidden[1:-1] & hidden[2:] & (stations.line[:-2] == stations.line[2:])
    return np.asarray((stations.beside[:, 1:-1] & gaps).any(axis=1))


def _faded(surface: Surface) -> Array:
    """Where a border that need not show is lost, and the paper just inside is as it should be.

    A faint line can be lost in blur. A bare edge may show only against the spares that touch it.
    """
    fit, stations = surface.fit, surface.fit.lines.stations
    border = stations.outward != 0
    weak: Array = border & (fit.lines.contrast < FAINT_LINE)
    if not fit.missing[border].any():
        return weak
    if not fit.lines.inked[border].any():
        by_a_piece = np.zeros_like(weak)
        for centre, radius in footprints(surface.discs):
            by_a_piece |= np.hypot(*(stations.points - centre).T) < radius + TOUCHING
        for side in stations.borders:
            weak[side] |= np.count_nonzero(fit.seen[side] & ~by_a_piece[side]) < FINGER_STATIONS
    inside, is_bare = _just_inside(surface, slice(None))
    return np.asarray(weak & ~(is_bare & _differs(inside, surface.paper)))


def _just_inside(surface: Surface, side: slice) -> tuple[Array, Array]:
    """The colours a little way in from these stations, and whether each should be bare paper."""
    stations = surface.fit.lines.stations
    inwards = np.eye(2)[stations.axis[side]] * stations.outward[side, None]
    x, y = ((stations.points[side] - 2 * CLEARANCE * inwards) * CELL_PX).astype(int).T
    return surface.colours[y, x], surface.bare[y, x]


def _differs(colours: Array, usual: Array) -> Array:
    return np.asarray(norm(colours - usual) > FAINTEST_STEP * (norm(usual) + DARK_FLOOR))


def _crossed_edge(surface: Surface) -> Array:
    """Where a card's faint edge is lost, and the paper just inside it has changed colour too."""
    fit, stations = surface.fit, surface.fit.lines.stations
    crossed = np.zeros_like(fit.seen)
    for side in stations.borders:
        faded = (~fit.seen[side] & ~fit.missing[side]).any() and fit.seen[side].any()
        if faded and median(fit.strength[side]) > 1.5 * FAINTEST_STEP:
            inside, is_bare = _just_inside(surface, side)
            usual = quantile(inside[fit.seen[side]], 0.5, axis=0)
            crossed[side] = is_bare & _differs(inside, usual)
    return np.asarray(crossed & ~fit.seen)


def _lightness_at_stations(surface: Surface) -> Array:
    """As a share of the paper's."""
    points_px = (surface.fit.lines.stations.points * CELL_PX).astype(int)
    x, y = np.minimum(points_px, np.array(surface.bare.shape[::-1]) - 1).T
    return np.asarray(grey(surface.colours[y, x]) / (grey(surface.paper) + 1))


def _behind_pieces(surface: Surface) -> Array:
    """The stations at which a piece hides the line, or merges with it."""
    fit = surface.fit
    points, lines = fit.lines.stations.points, fit.lines
    if fit.seen.all():
        return np.zeros(len(points), bool)
    lighter = _lightness_at_stations(surface)
    inky = lighter > DEEPEST_SHADE if lines.light_ink else lighter < 1
    border = lines.stations.outward != 0
    behind, blur = np.zeros(len(points), bool), 1 / fit.lattice.pitch_px
    for disc in surface.discs:
        is_no_finger = disc.support >= SURE_OVER_BORDER or (
            is_pale(surface.paper) and norm(chroma(disc.face) - chroma(surface.paper)) < PAPERS_HUE
        )
        for centre, radius in footprints([disc]):
            gap = np.hypot(*(points - centre).T) - radius - lines.half_width
            merges = inky & ((disc.colour is Colour.WHITE) == lines.light_ink)
            hides = is_no_finger or ~border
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
