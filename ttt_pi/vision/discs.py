"""Finds the pieces, on the board and around it."""

from dataclasses import replace

import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import norm, quantile
from ttt_pi.vision.circles import find_circles
from ttt_pi.vision.colours import chroma, is_pale, scene_white
from ttt_pi.vision.evidence import SMALL_RADIUS, Evidence, rays_on_lines, weigh
from ttt_pi.vision.faint import faint_discs
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.likeness import like_the_others
from ttt_pi.vision.pieces import Disc, as_pieces, under_a_piece, usual_radius
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.reading import Frame, Piece, Pixel
from ttt_pi.vision.rims import Rims, fit_rims

SPARES_REACH = 3.9  # cells beyond the border
RADIUS_RANGE = (0.15, 0.5)
CONTEST_RADIUS = 11 / 32
SIZE_TOLERANCE = 0.17
SMALLER, GREYER = 0.96, 1.6  # than the other black pieces, in radius and in level
ODD_SIZE = 0.27  # in a cell, where the board itself vouches for a piece
LEAST_SUPPORT = 0.42  # of a rim that is worth weighing
PLAIN_CIRCLE, LARGEST_CIRCLE = 0.43, 0.4  # a score; and a radius, past which it may be the cell
SOME_CIRCLE = 0.4  # a score that earns a second look
OTHER_WHITE = 0.075  # white pieces this unlike the paper in chroma are never faint on it


def find_discs(pyramid: Pyramid, fit: Fit, paper: Array) -> list[Disc]:
    """`paper` is the board's colour."""
    lattice, white = fit.lattice, scene_white(pyramid, fit)
    low, high = np.full(2, -SPARES_REACH), lattice.extent + SPARES_REACH
    centres, radii, scores = find_circles(pyramid, lattice, low, high)
    discs = []
    if rims := _settle(pyramid, lattice, centres, radii):
        discs = _believed(rims, weigh(rims, rays_on_lines(rims, fit), white, paper), lattice.grid)
    discs = (
        like_the_others(pyramid, fit, white, paper, discs, centres[scores > SOME_CIRCLE]) + discs
    )
    whites = np.array([d.face for d in discs if d.certain and d.colour is Colour.WHITE])
    unlike = norm(chroma(whites.reshape(-1, 3)) - chroma(paper)) > OTHER_WHITE
    if is_pale(paper) and not (len(unlike) >= 2 and unlike.all()):
        inside = np.abs(centres - centres.round()).min(axis=1) > 0.2
        discs += faint_discs(pyramid, fit, white, paper, discs, centres[inside])
        # Whatever became of its rim, a plain circle on white paper may be a white piece.
        plain = inside & (scores > PLAIN_CIRCLE) & (radii > 0.21) & (radii < LARGEST_CIRCLE)
        for centre, radius in zip(centres[plain], radii[plain], strict=True):
            circle = Disc.doubt(centre, radius)
            if not under_a_piece(circle, discs):
                discs.append(circle)
    return _of_one_set(discs, lattice.grid)


def locate_disc(
    frame: Frame, near_px: Pixel, radius_px: float, nadir_px: Pixel | None = None
) -> Piece | None:
    """The black piece within about half a radius of a point, on white paper with no board.

    `nadir_px` is the point straight below the camera, by default the middle of the frame.
    """
    pyramid = Pyramid(frame)
    pitch_px = radius_px / CONTEST_RADIUS
    to_pixels = np.array([(pitch_px, 0, near_px[0]), (0, pitch_px, near_px[1]), (0, 0, 1)])
    lattice = Lattice.from_pixels(Grid(), pyramid.size_px, to_pixels)
    centres, radii, _ = find_circles(pyramid, lattice, -np.ones(2), np.ones(2), mask_lines=False)
    near = np.hypot(*centres.T) < CONTEST_RADIUS
    tilt = 0.0 if nadir_px is None else -lattice.lean(lattice.to_board(np.array(nadir_px)))
    rims = _settle(pyramid, lattice, centres[near], radii[near], tilt)
    if rims is None:
        return None
    evidence = weigh(rims, np.zeros_like(rims.on_rim), white=np.zeros(3), paper=np.zeros(3))
    right_size = np.abs(rims.radius / CONTEST_RADIUS - 1) < SIZE_TOLERANCE
    for row in np.argsort(-evidence.rank):
        if evidence.as_spare[row] and right_size[row] and evidence.colours[row] is Colour.BLACK:
            (piece,) = as_pieces([Disc.of(rims, row, Colour.BLACK, True)], lattice)
            return replace(piece, cell=None)
    return None


def _settle(
    pyramid: Pyramid, lattice: Lattice, centres: Array, radii: Array, tilt: Array | float = 0.0
) -> Rims | None:
    """Fits twice, the second time from the first's result, and keeps what stays round."""
    for windows in ((0.3, 0.15), (0.2, 0.12)):
        if not len(radii):
            return None
        rims = fit_rims(pyramid, lattice, centres, radii, lattice.lean(centres) + tilt, windows)
        sized = (rims.radius > RADIUS_RANGE[0]) & (rims.radius < RADIUS_RANGE[1])
        rims = rims[sized & (rims.support() >= LEAST_SUPPORT)]
        centres, radii = rims.centre, rims.radius
    return rims if len(rims) else None


def _believed(rims: Rims, evidence: Evidence, grid: Grid) -> list[Disc]:
    """The pieces and the doubts, leaving out whatever overlaps a better piece."""
    discs: list[Disc] = []
    plausible = evidence.as_spare | evidence.as_placed | evidence.doubtful
    for row in sorted(np.flatnonzero(plausible).tolist(), key=lambda row: -evidence.rank[row]):
        disc = Disc.of(rims, row, evidence.colours[row], evidence.as_spare[row])
        if disc.cell(grid) is not None:
            disc = replace(disc, certain=bool(evidence.as_placed[row]))
        if (disc.certain or evidence.doubtful[row]) and not under_a_piece(disc, discs):
            discs.append(disc)
    return discs


def _of_one_set(discs: list[Disc], grid: Grid) -> list[Disc]:
    """Screw heads and bottle tops are not spares, and on the board an odd size is a doubt."""
    sure = [disc for disc in discs if disc.certain and disc.colour]
    blacks = [disc for disc in sure if disc.colour is Colour.BLACK]
    usual, black_radius = usual_radius(sure), usual_radius(blacks)
    black_level = quantile(np.array([disc.face.sum() for disc in blacks] or [0]), 0.4)
    if len(sure) < 3:  # too few to vouch for each other
        discs = [d for d in discs if d.cell(grid) is not None or d.radius > SMALL_RADIUS]
    kept = []
    for disc in discs:
        misfit = abs(disc.radius - usual) / (usual or 1)
        # A lens may shrink a piece and glare may grey it, but what is both is a screw.
        metal = disc in blacks and disc.radius < SMALLER * black_radius
        if disc.cell(grid) is not None:
            kept.append(replace(disc, certain=False) if misfit > ODD_SIZE else disc)
        elif misfit < SIZE_TOLERANCE and not (metal and disc.face.sum() > GREYER * black_level):
            kept.append(disc)
    return kept
