"""Picks out the spares, and pins each stone's top face down to a fraction of a pixel."""

import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.vision.arrays import grey, norm
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.bowls import in_heaps
from ttt_pi.vision.large.rounds import FAINT_CIRCLE
from ttt_pi.vision.large.stones import Circles, distances
from ttt_pi.vision.large.surface import Surface
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.reading import Piece
from ttt_pi.vision.rims import fit_rims

SPARE_CIRCLE, SURE_SPARE = 0.5, 0.72  # scores
PARTLY_FITTED, WELL_FITTED = 0.3, 0.7  # shares of a rim
SIZE_TOLERANCE = 0.17
TOP = 0.09  # cells from where a flat stone is widest up to its top


def spare_rows(pyramid: Pyramid, surface: Surface, circles: Circles) -> list[int]:
    lattice = surface.board.lattice
    beside = ((circles.foot < -0.1) | (circles.foot > lattice.extent + 0.1)).any(axis=1)
    spare = beside & (circles.score > SPARE_CIRCLE) & (circles.colour != "")
    spare &= circles.is_even
    # The gap among four stones is round too, but it overlaps them.
    close = distances(circles.centre, circles.centre) < 1.9 * circles.radius
    spare &= ~(close & (circles.score > circles.score[:, None] + 0.15)).any(axis=1)
    if spare.any():
        spare &= pyramid.holds(lattice.to_pixels(circles.centre), circles.radius * lattice.pitch_px)
    # A small square scores nearly as well as a faint stone, but its rim does not fit.
    poor = np.flatnonzero(spare & (circles.score < SURE_SPARE))
    support = _fit(pyramid, surface.board, circles.centre[poor], circles.radius)[1]
    # On a tray of their own colour stones show little rim, but they vouch for each other.
    fellows = (distances(circles.centre[poor], circles.centre[poor]) < 3.2 * circles.radius).sum(
        1
    ) - 1
    whole = (support > WELL_FITTED) & ~circles.is_open[poor]
    spare[poor] = whole | ((support > PARTLY_FITTED) & (fellows >= 2))
    rows = np.flatnonzero(spare)
    if not len(rows):
        return []
    # The stones on top of a heap look whole, but those around them do not.
    partial = beside & (circles.colour != "") & (circles.score > FAINT_CIRCLE)
    heaped = np.flatnonzero(partial)[in_heaps(surface, circles, np.flatnonzero(partial), rows)]
    near = distances(circles.centre[rows], circles.centre[heaped]) < 4.5 * circles.radius
    near &= (
        norm(circles.face[rows, None] - circles.face[heaped])
        < 0.1 * grey(circles.face[rows, None]) + 5
    )
    return list(rows[~np.isin(rows, heaped) & (near.sum(axis=1) < 2)].tolist())


def top_faces(pyramid: Pyramid, board: Board, centres: Array, radius: float) -> Array:
    """Their centres, in cells. A rim too faint to follow is left where its circle was found."""
    return _fit(pyramid, board, centres, radius)[0]


def _fit(pyramid: Pyramid, board: Board, centres: Array, radius: float) -> tuple[Array, Array]:
    """The centres of the top faces, and how much of each rim shows."""
    if not len(centres):
        return centres, np.zeros(0)
    lean = board.lattice.lean(centres)
    tops = centres - TOP * lean
    rims = fit_rims(pyramid, board.lattice, tops, np.full(len(tops), radius), lean, (0.3, 0.14))
    support = rims.support() * (np.abs(rims.radius / radius - 1) < SIZE_TOLERANCE)
    return np.where(support[:, None] > PARTLY_FITTED, rims.centre, tops), support


def as_pieces(
    board: Board, tops: Array, radius: float, colours: list[str], points: list[int | None]
) -> list[Piece]:
    if not len(tops):
        return []
    steps = radius * np.array([(0, 0), (1, 0), (0, 1)])
    centres, across, down = board.lattice.to_pixels(tops[:, None] + steps).swapaxes(0, 1)
    radii_px = np.sqrt(np.abs(np.linalg.det(np.stack([across - centres, down - centres], axis=1))))
    return [
        Piece(Colour(colour), (x, y), radius_px, point)
        for colour, (x, y), radius_px, point in zip(
            colours, centres.tolist(), radii_px.tolist(), points, strict=True
        )
    ]
