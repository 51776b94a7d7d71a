"""Finds the cells that something covers, by the lines that it hides and by its colour."""

import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import DARK_FLOOR, grey, median, norm, quantile
from ttt_pi.vision.colours import DEEPEST_SHADE, chroma, has_hue_of, is_pale
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.lines import FAINTEST_STEP, STATIONS_PER_CELL
from ttt_pi.vision.pieces import footprints, under_a_piece
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.surface import CELL_PX, CLEARANCE, Surface

FINGER_STATIONS = 3
FOREIGN_SHARE = 0.1  # of a cell
SURE_OVER_BORDER = 0.8  # of the rim, for a piece to explain a gap in the border
PAPERS_HUE = 0.04  # in chroma; no skin is so like white paper
SHADED = 0.88  # of the paper's level
TOUCHING = 0.2  # cells
FAINT_LINE = 0.13  # in contrast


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
    round_a_corner = (stations.beside & hidden & border).sum(axis=1)
    crossed |= round_a_corner >= FINGER_STATIONS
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
