"""Judges the traces of white pieces on white paper: a piece, a doubt or nothing."""

from dataclasses import replace

import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import grey, norm, quantile
from ttt_pi.vision.colours import chroma, piece_colours
from ttt_pi.vision.evidence import drawn_rings, rays_on_lines
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.pieces import Disc, footprints, under_a_piece, usual_radius
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.rims import fit_rims
from ttt_pi.vision.traces import find_traces

# A trace's merit: for a piece; for a doubt; and for a doubt where other pieces are as faint.
SURE, DOUBTFUL, SUSPECT = 0.48, 0.39, 0.3
SOME_RELIEF, FULL_RELIEF = 0.1, 0.6
SHARP_FROM_PX = 40  # across a cell; in a smaller picture even a rim is soft
PAPER_WHITE = 0.78  # of the scene's white; on darker paper a white piece is not faint
BLINDING_GRAIN = 0.01  # the slope of noise in which a faint piece is lost
PAPERS_HUE = 0.03  # in chroma


def faint_discs(
    pyramid: Pyramid, fit: Fit, white: Array, paper: Array, discs: list[Disc]
) -> list[Disc]:
    """White pieces that hardly differ from the board, in the cells that `discs` leave empty."""
    found = _judged(pyramid, fit, white, paper, discs, DOUBTFUL)
    if sure := [disc for disc in found if disc.certain]:
        # Their rims, and the lines that they hide, may have drawn a neighbouring cell's trace.
        found += _judged(pyramid, fit, white, paper, discs + sure, SUSPECT)
    return found


def _judged(
    pyramid: Pyramid, fit: Fit, white: Array, paper: Array, discs: list[Disc], least: float
) -> list[Disc]:
    """The pieces among the traces, and the doubts of more than the `least` merit."""
    lattice = fit.lattice
    occupied = {disc.cell(lattice.grid) for disc in discs if disc.certain}
    traces, grain = find_traces(pyramid, fit, footprints(discs))
    found: list[Disc] = []
    if grain > BLINDING_GRAIN and grey(paper) > PAPER_WHITE * grey(white):
        found += [Disc.doubt(centre, 0.0) for centre in lattice.cell_centres()]
    traces = [t for t in traces if Disc.doubt(t.centre, 0.0).cell(lattice.grid) not in occupied]
    if not traces:
        return found
    centres, radii = np.array([t.centre for t in traces]), np.array([t.radius for t in traces])
    scores, relief = np.array([(trace.score, trace.relief) for trace in traces]).T
    rims = fit_rims(pyramid, lattice, centres, radii, lattice.lean(centres), windows=(0.14, 0.1))
    clear = ~rays_on_lines(rims, fit)
    # A soft shadow's slope runs on past any circle, and pulls the fit away from the trace.
    sharp = (rims.sharpness > 0.55 * rims.step) | (lattice.pitch_px < SHARP_FROM_PX)
    shown = (rims.on_rim & clear & sharp).mean(axis=1) * (rims.radius > 0.8 * radii)
    # Either the relief or the rim may back a trace up.
    backing = np.maximum(np.minimum(relief, FULL_RELIEF) / 2, shown - 0.24)
    merit = scores + np.where(relief > SOME_RELIEF, backing, relief / 2)
    # The further the paper is from white, the likelier a faint rim is a flaw of the picture.
    lightness = np.maximum(quantile(grey(rims.face), 0.5), grey(paper)) / grey(white + 1)
    merit -= np.clip(1.5 * (PAPER_WHITE - lightness), 0, 0.35)
    colours, is_ring = piece_colours(rims, white, paper), drawn_rings(rims, clear)
    least = SUSPECT if merit.max() > SURE else least
    for row in np.argsort(-merit)[: np.count_nonzero(merit > least)]:
        certain = merit[row] > SURE and colours[row] is Colour.WHITE and not is_ring[row]
        disc = Disc.of(rims, row, colours[row], certain)
        disc = replace(disc, radius=usual_radius(discs) or disc.radius)
        if norm(chroma(disc.face) - chroma(paper)) < PAPERS_HUE:
            disc = replace(disc, support=1.0)  # no fingertip, however little of its rim shows
        if any(other.colour is Colour.BLACK and other.overlaps(disc) for other in discs):
            disc = replace(disc, certain=False)  # a fingertip on a black piece
        if not under_a_piece(disc, discs + found):
            found.append(disc)
    return found
