"""A second look at a circle whose rim proved nothing: is it just like the pieces that are sure?

Pieces come in sets. Given their size and hue, a piece is known by its area: all of a circle is
nearer to the face's colour than to the paper's, and none of the paper round it is. That holds where
a rim is lost in noise, or beside a far stronger line.
"""

from dataclasses import replace

import cv2
import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import DARK_FLOOR, grey, norm, quantile, round_brush
from ttt_pi.vision.bare import bare_paper
from ttt_pi.vision.colours import chroma, piece_colours
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.pieces import Disc, footprints, under_a_piece, usual_radius
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.rims import DIRECTIONS, fit_rims

CELL_PX = 30
REACH = 0.9  # cells each way that are looked at
SEARCH = 0.17  # cells that the piece may lie from the circle
HUE_WEIGHT = 2.5  # against lightness, which shadows and domes also change
SAME_HUE = 0.025  # in chroma; the palest skin is four times as far from a piece
HUE_NOISE = 4.5  # grey levels
WHOLE_RIM = 0.75  # a fingertip shows less
LEAST_CONTRAST = 0.15
FILLED, CLEAR = (
    0.85,
    0.15,
)  # shares of the circle, and of the paper round it, that are like the face
WELL_INSIDE = 0.2  # cells from a line; any nearer, too little of the rim is on paper to tell
LEAST_PAPER_PX = 4
BAND = 0.16  # cells of paper round the piece


def like_the_others(
    pyramid: Pyramid, fit: Fit, white: Array, paper: Array, discs: list[Disc], circles: Array
) -> list[Disc]:
    """Pieces at the doubts and the circles, in the cells that `discs` leave empty."""
    lattice = fit.lattice
    sure, radius = [disc for disc in discs if disc.certain and disc.colour], usual_radius(discs)
    guesses = [
        Disc.doubt(at, radius) for at in (*(d.centre for d in discs if not d.certain), *circles)
    ]
    on_board = [guess for guess in guesses if guess.cell(lattice.grid) is not None]
    centres = np.array([guess.centre for guess in on_board if not under_a_piece(guess, discs)])
    if not len(centres) or not len(hues := _hues(sure)):
        return []
    points = centres[:, None] + radius / 2 * DIRECTIONS[::4]
    faces = quantile(pyramid.sample(lattice.to_pixels(points), lattice.pitch_px / 10), 0.5, axis=1)
    worth = _stands_out(faces, paper)
    worth &= norm(chroma(faces)[:, None] - hues).min(axis=1) < _hue_allowance(faces)
    found: list[Disc] = []
    for centre, face in zip(centres[worth], faces[worth], strict=True):
        if under_a_piece(Disc.doubt(centre, radius), found):
            continue
        lean, leans = lattice.lean(centre), lattice.lean(np.array([disc.centre for disc in sure]))
        wall = lean * (leans * [disc.wall for disc in sure]).sum() / (leans * leans).sum()
        guess = Disc(centre, radius, wall, face, 1.0, None, True)
        top = _Patch(pyramid, fit, sure, centre).top_of(guess, paper)
        if top is None or np.abs(top - top.round()).min() < WELL_INSIDE:
            continue
        rims = fit_rims(pyramid, lattice, top[None], np.array([radius]), lean[None], (0.1,))
        (colour,) = piece_colours(rims, white, paper)
        # White of the paper's own hue may be no more than a patch of light or shade.
        if colour is not Colour.WHITE or norm(chroma(face) - chroma(paper)) > 2 * SAME_HUE:
            found.append(replace(guess, centre=top, colour=colour))
    return found


def _hues(sure: list[Disc]) -> Array:
    """The usual chroma of the black pieces and of the white ones, of those that there are."""
    kinds = (
        [disc.face for disc in sure if disc.colour is colour and disc.support > WHOLE_RIM]
        for colour in Colour
    )
    return np.array([quantile(chroma(np.array(faces)), 0.5, axis=0) for faces in kinds if faces])


class _Patch:
    """The table about one point, from above. Points are x + iy, in cells."""

    def __init__(self, pyramid: Pyramid, fit: Fit, sure: list[Disc], centre: Array) -> None:
        lattice, side_px = fit.lattice, round(2 * REACH * CELL_PX)
        left, top = corner_px = np.rint(centre * CELL_PX).astype(int)
        low = corner_px / CELL_PX - REACH
        picture = lattice.rectify(pyramid, low, low + 2 * REACH, CELL_PX)
        self._colours = cv2.blur(picture.astype(np.float32), (3, 3))
        self._blur = 0.03 + 1 / lattice.pitch_px
        bare = bare_paper(fit, footprints(sure), CELL_PX, REACH, self._blur)
        self._bare = bare[top : top + side_px, left : left + side_px] > 0
        x, y = low[:, None] + (np.arange(side_px) + 0.5) / CELL_PX
        self._points = x + 1j * y[:, None]
        (across, down), edge = lattice.extent / 2, fit.lines.half_width + self._blur
        self._table = (abs(x - across) > across + edge) | (abs(y - down) > down + edge)[:, None]
        for other, radius in footprints(sure):
            self._table &= abs(self._points - complex(*other)) > radius + self._blur

    def top_of(self, guess: Disc, paper: Array) -> Array | None:
        """The centre of the top face, if a piece like this lies about there."""
        apart, radius = abs(self._points - complex(*guess.centre)), guess.radius
        outer = radius + self._blur + np.hypot(*guess.wall) / 2
        beside = self._bare & (apart > outer) & (apart < outer + 2 * BAND)
        if beside.sum() >= CELL_PX:  # or the piece fills its cell, and the board's colour must do
            paper = quantile(self._colours[beside], 0.5, axis=0)
        face = guess.face
        nearer_than = np.minimum(_apart(self._colours, paper), _apart(face, paper))
        like = _apart(self._colours, face) < nearer_than
        centre = self._best_circle(like, radius, apart < SEARCH)

        apart = abs(self._points - centre)
        inside, band = apart < radius - self._blur, (apart > outer) & (apart < outer + BAND)
        on_paper = like[band & self._bare]
        on_table = _apart(self._colours[band & self._table], face) < _apart(face, paper) / 2
        if not _stands_out(face, paper) or not inside.any() or len(on_paper) < LEAST_PAPER_PX:
            return None
        if like[inside].mean() < FILLED or on_paper.mean() > CLEAR:
            return None
        if quantile(norm(chroma(self._colours[inside]) - chroma(face)), FILLED) > _hue_allowance(
            face
        ):
            return None  # a fingertip lies on it
        if len(on_table) > CELL_PX / 2 and 2 * CLEAR < on_table.mean() < FILLED:
            return None  # the table may be the piece's colour, but a strip of it may be a glove
        return np.asarray((centre.real, centre.imag) - guess.wall / 2)

    def _best_circle(self, like: Array, radius: float, allowed: Array) -> complex:
        # Off the bare paper, the face's colour says less: it may be the ink's too.
        votes = np.where(like, np.where(self._bare, 1, 0.3), -1).astype(np.float32)
        brush = round_brush(radius * CELL_PX)
        scores = np.where(allowed, cv2.filter2D(votes, -1, brush), -np.inf)
        return complex(self._points[scores > scores.max() - 0.01 * brush.sum()].mean())


def _hue_allowance(face: Array) -> Array:
    return np.asarray(SAME_HUE + HUE_NOISE / (grey(face) + 2 * DARK_FLOOR))


def _stands_out(face: Array, paper: Array) -> Array:
    return np.asarray(_apart(face, paper) > LEAST_CONTRAST * (grey(paper) + DARK_FLOOR))


def _apart(colours: Array, colour: Array) -> Array:
    change = colours - colour
    relit = grey(change)
    return np.asarray(np.hypot(relit, HUE_WEIGHT * norm(change - relit[..., None])))
