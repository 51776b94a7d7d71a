"""Judges the traces of white pieces on white paper: a piece, a doubt or nothing."""

from dataclasses import replace

import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import grey, quantile
from ttt_pi.vision.colours import piece_colours
from ttt_pi.vision.evidence import drawn_rings, rays_on_lines
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.pieces import Disc, under_a_piece, usual_radius
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.rims import fit_rims
from ttt_pi.vision.traces import Paper

SURE, DOUBTFUL = 0.49, 0.35  # a trace's merit
SURE_ALONE, SOME_RIM = 0.55, 0.15  # the merit asked with no rim, or unlike the sure pieces
DOUBTFUL_IF_BITTEN, BITTEN = 0.2, 0.04  # and where a line has lost this much ink under it
RIM_WEIGHT = 0.22
LARGE_FROM_PX, USUAL_RIM = 60, 0.25  # in a cell this wide, less of a rim tells against a piece
KINDRED = 0.6  # in likeness; what is so like a piece is no pencil ring
SHARP_FROM_PX = 40  # across a cell; in a smaller picture even a rim is soft
PAPER_WHITE = 0.78  # of the scene's white; on darker paper a white piece is not faint
BLINDING_GRAIN = 0.01  # the slope of noise in which a faint piece is lost


def faint_discs(
    pyramid: Pyramid, fit: Fit, white: Array, paper: Array, discs: list[Disc], circles: Array
) -> list[Disc]:
    """White pieces that hardly differ from the board, in the cells that `discs` leave empty.

    `circles` are the centres of what the search for any piece found.
    """
    found = _judged(pyramid, fit, white, paper, discs, circles)
    if sure := [disc for disc in found if disc.certain]:
        # They show what the others look like, and their rims may have drawn a neighbour's trace.
        return sure + _judged(pyramid, fit, white, paper, discs + sure, circles)
    return found


def _judged(
    pyramid: Pyramid, fit: Fit, white: Array, paper: Array, discs: list[Disc], circles: Array
) -> list[Disc]:
    """The pieces among the traces, and the doubts."""
    lattice, sure = fit.lattice, [disc for disc in discs if disc.certain]
    free = sorted(set(range(lattice.grid.cell_count)) - {disc.cell(lattice.grid) for disc in sure})
    if not free:
        return []
    sheet, found = Paper(pyramid, fit, sure), []
    if sheet.grain > BLINDING_GRAIN and grey(paper) > PAPER_WHITE * grey(white):
        blind = [cell for cell in free if not sheet.would_show_a_piece(cell)]
        found += [Disc.doubt(centre, 0.0) for centre in lattice.cell_centres()[blind]]
    traces = list(filter(None, (sheet.trace_in(cell, circles) for cell in free)))
    traces = [trace for trace in traces if trace.merit > DOUBTFUL - RIM_WEIGHT]
    if not traces:
        return found
    centres, radii = np.array([t.centre for t in traces]), np.array([t.radius for t in traces])
    rims = fit_rims(pyramid, lattice, centres, radii, lattice.lean(centres), windows=(0.14, 0.1))
    clear = ~rays_on_lines(rims, fit)
    # A soft shadow's slope runs on past any circle, and pulls the fit away from the trace.
    sharp = (rims.sharpness > 0.55 * rims.step) | (lattice.pitch_px < SHARP_FROM_PX)
    shown = (rims.on_rim & clear & sharp).mean(axis=1) * (rims.radius > 0.8 * radii)
    merit = np.array([trace.merit for trace in traces])
    is_large = lattice.pitch_px > LARGE_FROM_PX
    merit += 3 * RIM_WEIGHT * (shown - USUAL_RIM) if is_large else RIM_WEIGHT * shown
    # The further the paper is from white, the likelier a faint rim is a flaw of the picture.
    lightness = np.maximum(quantile(grey(rims.face), 0.5), grey(paper)) / grey(white + 1)
    merit -= np.clip(1.5 * (PAPER_WHITE - lightness), 0, 0.35)
    colours, is_ring = piece_colours(rims, white, paper), drawn_rings(rims, clear)
    unlike = np.array([trace.likeness < KINDRED for trace in traces])
    backed = (shown > SOME_RIM) & ~(unlike & sheet.has_kin)
    is_sure = (merit > np.where(backed, SURE, SURE_ALONE)) & ~(is_ring & unlike)
    least = [DOUBTFUL_IF_BITTEN if trace.bite > BITTEN else DOUBTFUL for trace in traces]
    for row in sorted(np.flatnonzero(merit > least).tolist(), key=lambda row: -merit[row]):
        certain = is_sure[row] and colours[row] is Colour.WHITE
        disc = Disc.of(rims, row, colours[row], certain)
        disc = replace(disc, radius=usual_radius(discs) or disc.radius)
        if any(other.colour is Colour.BLACK and other.overlaps(disc) for other in discs):
            disc = replace(disc, certain=False)  # a fingertip on a black piece
        if not under_a_piece(disc, discs + found):
            found.append(disc)
    return found
