"""Finds a board so full that its crossings are hidden, from the rows in which its stones stand."""

import cv2
import numpy as np

from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import median
from ttt_pi.vision.board.large.growth import is_viewable
from ttt_pi.vision.board.large.ruling import Ruling, adjust, measure, spanning
from ttt_pi.vision.lattice import Lattice, transform
from ttt_pi.vision.pieces.network import BLOCK_PX, DISC_KINDS
from ttt_pi.vision.pieces.survey import survey_picture
from ttt_pi.vision.pyramid import Array, Pyramid

SIDES_PX = (160, 272, 448)  # of the copies of the frame in which stones are sought
FEWEST = 12  # stones
ON_POINT = 0.3  # cells
BARE = 0.3  # of the crossings show, where they are not all under stones
DIAGONAL = 1 + 1j


def find_crowd(pyramid: Pyramid) -> Ruling | None:
    """The lines under the largest block of stones, unless more crossings show around it."""
    centres = _stones(pyramid)
    if len(centres) < FEWEST:
        return None
    # Stones on every other point stand in diagonal rows. Then crossings show between them.
    chequered = _ruling_under(pyramid, centres, DIAGONAL)
    if chequered and chequered.meets.mean() > BARE:
        return chequered
    return _ruling_under(pyramid, centres, 1)


def _ruling_under(pyramid: Pyramid, centres: Array, neighbour: complex) -> Ruling | None:
    """`neighbour` is the step from a stone to the nearest, in cells."""
    if (placed := _in_rows(centres, neighbour)) is None:
        return None
    to_pixels, low, high = placed
    lattice = spanning(Lattice.from_pixels(Grid(0, 0), pyramid.size_px, to_pixels), low, high)
    wider = spanning(lattice, -np.ones(2), lattice.extent + 1)
    if not is_viewable(wider):
        return None
    ruling = adjust(measure(pyramid, wider, 0.2))
    if not is_viewable(ruling.lattice):
        return None
    # Where bare crossings lie past the stones, they belong to the board as well.
    meets = ruling.meets
    before, after = ([meets[:, end].mean() > BARE, meets[end].mean() > BARE] for end in (0, -1))
    return ruling.part(1 - np.array(before), high - low + 1 + np.array(after))


def _stones(pyramid: Pyramid) -> Array:
    """The pixels of the stones, at whichever scale the network finds the most."""
    best = np.zeros((0, 2))
    for side_px in SIDES_PX:
        scale = side_px / max(pyramid.size_px)
        width, height = (
            BLOCK_PX * max(round(scale * side / BLOCK_PX), 1) for side in pyramid.size_px
        )
        image = pyramid.level(pyramid.level_within(2 * side_px))
        picture = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
        things = survey_picture(picture, np.zeros((height, width), np.uint8), np.zeros(2), 1).things
        centres = things.centres[things.chances[:, DISC_KINDS].sum(axis=1) > 0.5]
        if len(centres) > len(best):
            best = centres * pyramid.size_px / (width, height) - 0.5
    return best


def _in_rows(centres: Array, neighbour: complex) -> tuple[Array, Array, Array] | None:
    """A homography from crossings to pixels, with the first and the last crossing that is taken."""
    apart = np.linalg.norm(centres[:, None] - centres, axis=2)
    apart += np.diag(np.full(len(centres), np.inf))
    reach_px = 1.35 * median(apart.min(axis=1))
    first, second = np.nonzero(apart < reach_px)
    steps = (centres[second] - centres[first]) @ (1, 1j)
    step = np.median(np.abs(steps)) * np.exp(
        1j * np.angle(np.sum((steps / np.abs(steps)) ** 4)) / 4
    )
    step /= neighbour
    x, y = centres[(apart < 3 * reach_px).sum(axis=1).argmax()]
    to_pixels = np.array([(step.real, -step.imag, x), (step.imag, step.real, y), (0, 0, 1)])
    for reach in (1, 2, 3, 4, 6, 9, 13, 19):
        places = transform(np.linalg.inv(to_pixels), centres)
        points = places.round()
        near = (np.abs(places - points) < ON_POINT).all(axis=1) & (np.abs(points) <= reach).all(
            axis=1
        )
        near[near] = _largest_block(points[near].astype(int))
        if near.sum() >= FEWEST:
            to_pixels, _ = cv2.findHomography(points[near], centres[near])
            if to_pixels is None:
                return None
        elif reach > 2:
            return None
    return to_pixels, points[near].min(axis=0).astype(int), points[near].max(axis=0).astype(int)


def _largest_block(points: Array) -> Array:
    """Which of these crossings touch each other. The stones in a tray stand apart."""
    if not len(points):
        return np.zeros(0, bool)
    columns, rows = (points - points.min(axis=0)).T
    taken = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    taken[rows, columns] = 1
    blocks = np.asarray(cv2.connectedComponents(taken)[1])[rows, columns]
    return np.asarray(blocks == np.bincount(blocks).argmax())
