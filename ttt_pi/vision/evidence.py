"""Weighs whether each fitted rim is a piece's, or a pencil ring's, a fingertip's or chance."""

from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import DARK_FLOOR, grey, median, norm, pick, quantile
from ttt_pi.vision.colours import chroma, could_be_paper, is_pale, piece_colours
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.rims import DIRECTIONS, RAYS, Rims

# Shares of the rim that must show. Less is asked where there is other evidence, or little light.
SPARE_SUPPORT, FAINT_SPARE_SUPPORT = 0.8, 0.55
PAPERY_SUPPORT, DISTINCT_SUPPORT, DOUBTFUL_SUPPORT = 0.75, 0.55, 0.5
COMPLETE_SUPPORT = 0.93
SMALL_RADIUS = 0.24  # in cells; circles smaller than this often fit corners by chance
LEAST_STEP = 0.025  # from a face to the paper just past its rim, as a share of the face's level
FAINT_CONTRAST = 0.3
LEAST_SHADOW = 0.085  # as a share of the face's level
WARM_LAMP = 0.15  # the redness allowed for when there is no piece to compare with
FLESH = 0.2  # how much redder than the pieces, in chroma, skin of any tone is


@dataclass(frozen=True, eq=False)
class Evidence:
    """One entry per rim."""

    colours: list[Colour | None]
    as_spare: Array  # it is a piece, if it lies beside the board
    as_placed: Array  # it is a piece, if it lies in a cell
    doubtful: Array  # it is too like a piece for its cell to be called empty
    rank: Array  # of rims that overlap, the highest is believed: a piece before the washer on it


def weigh(rims: Rims, on_lines: Array, white: Array, paper: Array) -> Evidence:
    colours = piece_colours(rims, white, paper)
    is_white = np.array([colour is Colour.WHITE for colour in colours])
    is_either = np.array([colour is not None for colour in colours])
    face, level = quantile(rims.face, 0.5, axis=1), grey(rims.face) + DARK_FLOOR
    papery = could_be_paper(face, paper)

    clear = ~on_lines & (rims.on_rim | ~_touching(rims))
    support, lasting = rims.support(clear), lasting_share(rims, clear)
    mean_dip = (rims.dip * rims.on_rim).sum(axis=1) / np.maximum(rims.on_rim.sum(axis=1), 1)
    contrast = quantile(np.where(rims.on_rim, rims.dip, mean_dip[:, None]), 0.4)
    # Print, tags and squared paper are mottled. A face is smooth.
    mottling = quantile(np.abs(level - np.roll(level, 1, axis=1)) / level, 0.7)
    stands_out = norm(quantile(rims.around, 0.5, axis=1) - face) > 0.12 * (grey(face) + DARK_FLOOR)

    runs_on, fleshy = _signs_of_a_finger(rims, is_white)
    faint_spare = (support >= FAINT_SPARE_SUPPORT) & (lasting > 0.3) & (mottling < 0.04)
    faint_spare &= _casts_a_shadow(rims) | ((lasting > 0.85) & (support > SPARE_SUPPORT))
    ripple = np.abs(2 * level - np.roll(level, 2, axis=1) - np.roll(level, -2, axis=1)) / level
    faint_spare &= (quantile(ripple, 0.7) < 0.3 * contrast) & (rims.radius > 0.2) & ~fleshy
    plain_spare = (support >= SPARE_SUPPORT) & (lasting > 0.6) & (mottling < 0.2 * contrast)
    faint_spare &= ~(runs_on & (lasting > 0.75))  # the end of a strip of tape
    papery_piece = (support >= PAPERY_SUPPORT) & (lasting > 0.6) & is_either
    papery_piece &= is_pale(paper) | (stands_out & (support > 0.9))  # or a strong cast tints both
    distinct_piece = (support >= DISTINCT_SUPPORT) & (lasting > 0.4)
    # Rays that lines or neighbours excuse still leave most of a real rim.
    whole = (rims.support() >= np.where(rims.radius < SMALL_RADIUS, 0.75, 0.6)) & ~(
        runs_on | fleshy
    )
    sizeable = (rims.radius > 0.2) & (rims.support() >= DOUBTFUL_SUPPORT)
    return Evidence(
        colours=colours,
        as_spare=np.where(
            is_white & (contrast < FAINT_CONTRAST), faint_spare, plain_spare & stands_out
        ),
        as_placed=np.where(papery, papery_piece, distinct_piece) & whole,
        doubtful=(support >= DOUBTFUL_SUPPORT) & (lasting > 0.6) & ~papery & sizeable,
        rank=support + lasting + rims.support() + 4 * rims.radius * (support > SPARE_SUPPORT),
    )


def rays_on_lines(rims: Rims, fit: Fit) -> Array:
    """The rays that meet the rim on a line, which may hide a rim or pass for one."""
    middle, reach = fit.lattice.extent / 2, min(fit.lines.half_width, 0.06) + 0.04
    points = rims.centre[:, None] + rims.radius[:, None, None] * DIRECTIONS
    within = np.abs(points - middle) < middle + reach
    near = np.abs(points - np.rint(points)) < reach
    return np.asarray(within[..., 0] & within[..., 1] & (near[..., 0] | near[..., 1]))


def lasting_share(rims: Rims, clear: Array) -> Array:
    """The share of the rim past which the colour stays changed. Past a pencil ring it does not."""
    rim = rims.on_rim & clear
    lasts = rim & (rims.step > np.maximum(LEAST_STEP, 0.15 * rims.dip))
    return np.asarray(lasts.sum(axis=1) / np.maximum(rim.sum(axis=1), 1))


def drawn_rings(rims: Rims, clear: Array) -> Array:
    """A drawn ring is as dark all the way round, where a piece's shadow falls to one side."""
    sharpness = np.where(clear, rims.sharpness, quantile(rims.sharpness, 0.5)[:, None])
    even = quantile(sharpness, 0.1) > np.maximum(0.6 * quantile(sharpness, 0.85), 2 * LEAST_STEP)
    return np.asarray(even & (lasting_share(rims, clear) < 0.2))


def _casts_a_shadow(rims: Rims) -> Array:
    """Blur makes a pencil ring's change of colour seem to last, but it has no deep, wide side."""
    level = grey(rims.face) + DARK_FLOOR
    on_table = np.abs(grey(rims.around - rims.face)) < 0.22 * level  # and not on tape or a card
    count = np.maximum(on_table.sum(axis=1), 1)
    wide = (np.clip(rims.step, 0, 0.15) * on_table).sum(axis=1) / count
    deep = -pick(np.sort(-rims.dip * on_table, axis=1), count // 5)
    return np.asarray(wide + deep / 3 > LEAST_SHADOW)


def _touching(rims: Rims) -> Array:
    """The rays that end against a neighbouring piece, where two rims merge."""
    centres, directions = (xy[:, 0] + 1j * xy[:, 1] for xy in (rims.centre, DIRECTIONS))
    gaps = np.abs(centres[:, None] - centres) - rims.radius[:, None] - rims.radius
    is_round = rims.support() >= 0.6
    rows, others = np.nonzero((gaps > -0.07) & (gaps < 0.1) & is_round & is_round[:, None])
    points = centres[rows, None] + rims.radius[rows, None] * directions
    against = np.abs(points - centres[others, None]) < rims.radius[others, None] + 0.1
    touching = np.zeros_like(rims.on_rim)
    np.logical_or.at(touching, rows, against)
    return touching


def _signs_of_a_finger(rims: Rims, is_white: Array) -> tuple[Array, Array]:
    """Whether each face runs on past its rim, and whether a part of it has the hue of skin."""
    change = norm(rims.around - rims.face)
    runs_on = ~rims.on_rim & rims.visible & (change < 0.4 * quantile(change, 0.7)[:, None])
    support = rims.support()

    tints = chroma(rims.face)
    redness = tints[..., 2] - tints[..., 0]
    complete, usual = support >= COMPLETE_SUPPORT, quantile(redness, 0.5)
    of_any = median(usual[complete], WARM_LAMP)
    of_white, of_black = (median(usual[complete & kind], of_any) for kind in (is_white, ~is_white))
    fleshy = redness > np.maximum(np.where(is_white, of_white, of_black), 0)[:, None] + FLESH
    fleshy &= (is_white | ~complete)[:, None]  # a red board tints the edge of a black piece
    return _arcs(runs_on) & (support < SPARE_SUPPORT), _arcs(fleshy)


def _arcs(rays: Array) -> Array:
    """Whether a finger's width of neighbouring rays are all marked."""
    arcs = cv2.erode(np.tile(rays, 2).view(np.uint8), np.ones((1, RAYS // 6), np.uint8))
    return np.asarray(arcs[:, RAYS // 2 : -RAYS // 2].any(axis=1))
