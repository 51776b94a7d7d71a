"""Judges colours by ratios, so that neither the light's level nor its tint matters."""

import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import DARK_FLOOR, grey, median, norm, quantile
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.rims import Rims

BLACK_BELOW, WHITE_ABOVE = 0.68, 0.76  # of the lightness of the paper beside it
DEEPEST_SHADE = 0.55  # of the lit level, which is under a third of the light
SHADED_WHITE = 0.62  # the least of the scene's white that is expected anywhere on the table
GREYED = 0.6  # of a white piece's level, which glare does not lift a black one to
PALE = 0.22
MOST_TINT = 0.25


def scene_white(pyramid: Pyramid, fit: Fit) -> Array:
    """The brightest that each channel gets on and about the board, small highlights aside."""
    around = fit.lattice.rectify(pyramid, np.full(2, -0.5), fit.lattice.extent + 0.5, 8)
    white = quantile(around.reshape(-1, 3), 0.97, axis=0).astype(np.float32)
    return np.maximum(white, fit.lines.ink)


def cell_corner_colours(pyramid: Pyramid, fit: Fit) -> Array:
    """By cell, the colours of its four corners, which pieces seldom reach."""
    corners = fit.cell_centres()[:, None] + 0.32 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return pyramid.sample(fit.lattice.to_pixels(corners), fit.lattice.pitch_px / 20)


def chroma(colours: Array) -> Array:
    """Colour without lightness: zero for any grey, and unchanged by a shadow."""
    lifted = colours + 2 * DARK_FLOOR
    return np.asarray(lifted / grey(lifted)[..., None] - 1)


def is_pale(paper: Array) -> bool:
    """Whether this could be white paper under a tinted lamp."""
    return bool(norm(chroma(paper)) < PALE)


def has_hue_of(colours: Array, paper: Array) -> Array:
    """Shadow scales a colour and sheen washes it towards grey. Neither changes its hue."""
    seen, own = chroma(colours), chroma(paper)
    saturation = float(norm(own))
    kept = np.clip(grey(seen * own) / (saturation**2 + 1e-4), 0.35, 1.3)
    # A shadow is lit by other light than the lamp's, so the deeper it is, the more it is tinted.
    shade = np.maximum(1 - (grey(colours) + DARK_FLOOR) / (grey(paper) + DARK_FLOOR), 0)
    allowed = 0.06 + 0.14 * saturation + 0.2 * np.minimum(shade, 1 - DEEPEST_SHADE)
    return np.asarray(norm(seen - kept[..., None] * own) < allowed)


def could_be_paper(colours: Array, paper: Array) -> Array:
    """Whether these are this paper's colour, in or out of a shadow."""
    ratio = (grey(colours) + DARK_FLOOR) / (grey(paper) + DARK_FLOOR)
    same_hue = norm(chroma(colours) - chroma(paper)) < 0.04 + 0.3 * norm(chroma(paper))
    # Neither colour of piece is as strongly coloured as a strongly coloured paper.
    vivid = has_hue_of(colours, paper) & (norm(chroma(colours)) > 1.2 * PALE) & (ratio > 0.5)
    return np.asarray(vivid | same_hue & (ratio > DEEPEST_SHADE) & (ratio < 1 / DEEPEST_SHADE))


def piece_colours(rims: Rims, white: Array, paper: Array) -> list[Colour | None]:
    """Black, white, or None for a face that is coloured or a middling grey.

    No paper is much lighter than a white piece in any channel. Each ray is compared with the
    paper at its own end, so a shadow across the piece falls on both. Where that paper is dark,
    the scene's white stands in for it.
    """
    face = quantile(rims.face, 0.5, axis=1)
    is_round = rims.support() > 0.7
    white = np.maximum(white, face[is_round].max(axis=0, initial=0))
    # Where a piece lies on the board's paper, that paper shows how deep the shade is.
    beside = quantile(rims.around, 0.7, axis=1)
    shade = np.clip((grey(beside) + 1) / (grey(paper) + 1), DEEPEST_SHADE, 1)
    on_paper = could_be_paper(beside, paper)
    shade = np.where(on_paper, shade, 1)[:, None, None]
    ratios = (rims.face + 1) / (np.maximum(rims.around, SHADED_WHITE * shade * white) + 1)
    lightness = quantile(_least_channel(ratios), 0.4)
    # What is lighter than all around it, and not very dark, may be white in a deep shadow.
    outshines = quantile(_least_channel((rims.face + 1) / (rims.around + 1)), 0.4) > 0.9
    lightness = np.where(
        outshines & (lightness > 0.55), np.maximum(lightness, BLACK_BELOW), lightness
    )
    # Glare greys a black piece, yet against the paper it stays far darker than the white ones.
    against_paper = (grey(face) + 1) / (grey(beside) + 1)
    usual_white = median(against_paper[on_paper & is_round & (lightness > WHITE_ABOVE)])
    greyed = on_paper & (against_paper < GREYED * usual_white) & (lightness <= WHITE_ABOVE)
    lightness = np.where(greyed, 0, lightness)
    coloured = quantile(norm(rims.face - grey(rims.face)[..., None]), 0.75)
    neutral = coloured < MOST_TINT * (grey(face) + 0.3 * white.max())
    return [
        None
        if not is_neutral or BLACK_BELOW <= level <= WHITE_ABOVE
        else (Colour.BLACK if level < BLACK_BELOW else Colour.WHITE)
        for level, is_neutral in zip(lightness, neutral, strict=True)
    ]


def _least_channel(colours: Array) -> Array:
    return np.asarray(np.minimum(np.minimum(colours[..., 0], colours[..., 1]), colours[..., 2]))
