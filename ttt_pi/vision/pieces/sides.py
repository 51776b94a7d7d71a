"""Says whose a piece is, given what the network calls it and what the sides play with."""

import cv2
import numpy as np

from ttt_pi.vision.arrays import DARK_FLOOR, quantile
from ttt_pi.vision.piece_set import DARK_INK, HUES_DEG, RED_INK, PieceSet
from ttt_pi.vision.pieces.network import DISC_KINDS, ON_BOARD, Kind
from ttt_pi.vision.pieces.survey import Survey
from ttt_pi.vision.pyramid import Array

NAMED = {"black": Kind.BLACK, "white": Kind.WHITE, "x": Kind.X, "o": Kind.O}
NAMED |= {RED_INK: Kind.RED_INK, DARK_INK: Kind.DARK_INK}
LEAST_SATURATION = 0.25
BEARINGS = np.arange(12) * np.pi / 6
# Out towards the rim, in radii, since a cap has print in its middle.
FACE = 0.62 * np.column_stack([np.cos(BEARINGS), np.sin(BEARINGS)])
PAPER = 2.1  # times as far out
UNLIKE = 0.1  # in log level; the white pieces of one set mostly differ by less
DULL_ODDS = 20  # for black: enough to settle a doubt or raise one, but not to overrule the network


def side_chances(survey: Survey, pieces: PieceSet, on_crossings: bool) -> Array:
    """For each thing, the chances that it is the first side's and the second's."""
    chances, names = survey.things.chances, (pieces.first, pieces.second)
    if pieces.are_marks:  # any round token will do for an O
        return np.column_stack([chances[:, Kind.X], chances[:, [Kind.O, *DISC_KINDS]].sum(axis=1)])
    sides = np.zeros((len(chances), 2))
    hues = [name for name in names if name in HUES_DEG]
    # Dark blue can pass for black, and pale yellow for white, unless a side plays with those.
    unclaimed = [kind for kind in DISC_KINDS if kind not in map(NAMED.get, names)]
    colours = colour_names(survey, hues) if hues else []
    for side, name in enumerate(names):
        if name in NAMED:
            sides[:, side] = chances[:, NAMED[name]]
        else:
            sides[:, side] = chances[:, unclaimed].sum(axis=1) * [seen == name for seen in colours]
    if pieces == PieceSet() and not on_crossings and len(chances):
        total = sides.sum(axis=1)
        sides[:, 0] *= DULL_ODDS ** _dullness(survey, sides[:, 1] > 0.9)
        sides *= (total / (sides.sum(axis=1) + 1e-12))[:, None]
    return sides


def _dullness(survey: Survey, is_white: Array) -> Array:
    """From 0 to 1, how plainly each piece is darker than the board's best white one.

    Sheen can make a black piece pale, but not as pale as that. A shadow darkens the paper beside a
    piece as well, so the piece must be darker both in itself and against its paper. One channel
    is used, since the light in a shadow has another colour.
    """
    things = survey.things
    on_board = survey.plan_at(things.centres) > 0
    if not (whites := is_white & on_board).any():
        return np.zeros(len(whites))
    face, paper = (
        np.log(survey.colours_at(things.centres[:, None] + ring)[..., 1] + DARK_FLOOR)
        for ring in np.multiply.outer((1, PAPER), things.radii[:, None, None] * FACE)
    )
    levels = np.array([face.max(axis=1), quantile(face - paper, 0.4)])
    gaps = levels[:, whites].max(axis=1, keepdims=True) - levels
    return np.asarray((gaps.min(axis=0) / UNLIKE - 1).clip(0, 1) * on_board)


def has_papers_hue(survey: Survey, is_white: Array) -> Array:
    """Which things have the board's hue, where the pieces that are surely white have another.

    The network half expects a white piece that does not show, but on coloured paper one would.
    """
    board = survey.picture[survey.plan == ON_BOARD]
    if not (is_white.any() and len(board)):
        return np.zeros_like(is_white)
    faces = _chroma(_faces(survey))
    paper, white = (quantile(each, 0.5, axis=0) for each in (_chroma(board[::5]), faces[is_white]))
    contrast = np.linalg.norm(paper - white)
    is_like = np.linalg.norm(faces - paper, axis=1) < contrast / 3
    return np.asarray(is_like & (contrast > UNLIKE))


def _chroma(colours: Array) -> Array:
    levels = np.log(colours + DARK_FLOOR)
    return np.asarray(levels - levels.mean(axis=1, keepdims=True))


def _faces(survey: Survey) -> Array:
    things = survey.things
    samples = survey.colours_at(things.centres[:, None] + things.radii[:, None, None] * FACE)
    return quantile(samples, 0.5, axis=1)


def colour_names(survey: Survey, names: list[str]) -> list[str | None]:
    """Which of these colours each thing's face has, if any."""
    if not len(survey.things.radii):
        return []
    faces = _faces(survey).astype(np.float32) / 255
    hues_deg, saturations, _ = cv2.cvtColor(faces[None], cv2.COLOR_BGR2HSV)[0].T
    middles_deg, reaches_deg = np.array([HUES_DEG[name] for name in names]).T
    misfits = np.abs((hues_deg[:, None] - middles_deg + 180) % 360 - 180) / reaches_deg
    fits = (misfits.min(axis=1) < 1) & (saturations > LEAST_SATURATION)
    return [
        names[best] if fit else None for best, fit in zip(misfits.argmin(axis=1), fits, strict=True)
    ]
