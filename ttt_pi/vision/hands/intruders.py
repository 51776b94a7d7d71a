"""Finds hands and other big foreign things by comparing the table with how it looked before."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ttt_pi.vision.arrays import DARK_FLOOR, grey
from ttt_pi.vision.hands.changes import (
    CLIPPED,
    can_be_judged,
    edge_strength,
    gain_between,
    outlines_px,
)
from ttt_pi.vision.hands.texture import compare_texture
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Array, to_level
from ttt_pi.vision.reading import Pixel, Reading, Status

HUE_CHANGE = 0.035
SHADOW_TINT = 0.12  # further change of hue allowed for each e-fold change of level
DEEPEST_SHADOW = 0.45  # of the unshaded level; about a fifth of the light
SMALLEST = 0.7  # in cells of area: nearly two pieces
THINNEST = 0.22  # in cells: half a finger
WIDEST_FINGER = 0.7  # cells
SLIGHT_CHANGE = 0.04
CARD_MARGIN = 0.25  # cells
KEPT_PICTURES = 12  # of the past, each replaced half as often as the one before
FAMILIAR = 0.3  # how near a past picture a thing must be, as a share of how far it is from the last
MOST_SHIFT_PX, SHIFTED = 5, 0.5  # a shift so small must leave at most this share of a change
KNOWN_AFTER = 4  # changes of picture, by when a hand that was in the first has gone
CLEAR_ODDS = 1.7  # of old edges to new ones, round a thing that has left
CELLS_ACROSS = 12  # a guess at the frame's width, until a board has been seen


def board_mask(lattice: Lattice | None, shape: tuple[int, ...], level: int, margin: float) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    if lattice:
        corners = to_level(lattice.to_pixels(lattice.outline(margin)), level)
        cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), (1,))
    return mask


class Background:
    """The table without intruders, as a thumbnail that follows the light."""

    def __init__(self) -> None:
        self._picture: Array | None = None
        self._lattice: Lattice | None = None
        self._movable: Array | int = 0  # where the board and the spares were
        self._past: dict[int, Array] = {}
        self._lessons = 0
        self._is_laid = False

    def intruders(
        self, picture: Array, level: int, lattice: Lattice | None, reading: Reading
    ) -> tuple[tuple[Pixel, ...], ...]:
        """Outlines of what has arrived, in the frame's pixels. Learns all the rest."""
        if not can_be_judged(picture):
            return ()
        is_ok = reading.status is Status.OK
        # Until a board has been read, the table is still being laid.
        if self._picture is None or (is_ok and not self._is_laid):
            self._picture, self._lattice, self._is_laid = picture, lattice, is_ok
        movable = _movable(picture.shape, level, lattice, reading)
        either = movable | self._movable
        self._movable = movable if is_ok else either

        gain = gain_between(picture, self._picture)
        expected = cv2.transform(self._picture, np.column_stack([np.diag(gain), 2 * gain - 2]))
        cell_px = lattice.pitch_px / 2**level if lattice else max(picture.shape) / CELLS_ACROSS
        foreign = _unlike(picture, expected, either > 0, cell_px)
        outlines = _blobs(foreign, cell_px)
        if outlines and lattice and self._lattice and _has_moved(self._lattice, lattice, level):
            # What moved with the board is its sheet, or all the table if the camera was knocked.
            carried = _carried(expected, self._lattice, lattice, level)
            outlines = _blobs(foreign & _unlike(picture, carried, either > 0, cell_px), cell_px)
        # A hand over clutter hides edges too. Once the table is known, a close call is a hand.
        odds = 1.0 if self._lessons < KNOWN_AFTER else CLEAR_ODDS
        outlines = [o for o in outlines if not _has_left(o, picture, expected, odds)]
        if outlines:
            past = [(old, gain_between(picture, old)) for old in self._past.values()]
            outlines = [o for o in outlines if not _has_come_back(o, picture, expected, past)]
        if is_ok:
            outlines = [o for o in outlines if not _has_shifted(o, picture, expected)]

        hidden = np.zeros(picture.shape[:2], np.uint8)
        cv2.drawContours(hidden, outlines, -1, (1,), cv2.FILLED)
        behind = cv2.dilate(hidden, _brush(2 * THINNEST * cell_px))
        # A clipped level says only "at least this", so a higher one that was known is kept.
        learnt = np.where(picture > CLIPPED, np.maximum(picture, expected), picture)
        self._picture, self._lattice = cv2.copyTo(expected, behind, learnt), lattice
        self._remember(self._picture)
        return outlines_px(hidden, level)

    def _remember(self, picture: Array) -> None:
        """Rotates the past as backups are rotated, so that a few pictures span every age."""
        count = self._lessons | 1 << (KEPT_PICTURES - 1)
        self._past[count & -count] = picture
        self._lessons += 1


def _movable(
    shape: tuple[int, ...], level: int, lattice: Lattice | None, reading: Reading
) -> Array:
    mask = board_mask(lattice, shape, level, CARD_MARGIN)
    for spare in reading.spares:
        x, y = (round(value / 2**level - 0.5) for value in spare.centre_px)
        cv2.circle(mask, (x, y), round(1.3 * spare.radius_px / 2**level), (1,), cv2.FILLED)
    return mask


def _unlike(picture: Array, expected: Array, movable: Array, cell_px: float) -> Array:
    """Where the change is more than light could make, away from the things that may move."""
    ratio = (picture + DARK_FLOOR) / (np.minimum(expected, 255) + DARK_FLOOR)
    level = grey(ratio)
    recoloured = np.sqrt(np.maximum(grey(ratio * ratio) / (level * level) - 1, 0))
    relit = np.abs(np.log(level))
    # A shadow is lit by other light than the lamp's, so the deeper it is, the more it is tinted.
    allowed = HUE_CHANGE + SHADOW_TINT * relit + 1 / (grey(picture) + DARK_FLOOR)
    unclipped = cv2.inRange(np.maximum(picture, expected), (0, 0, 0), (CLIPPED,) * 3) > 0
    allowed = np.where(unclipped, allowed, 2 * allowed)
    unlike = (relit > -np.log(DEEPEST_SHADOW)) | (recoloured > allowed)
    changed = (relit > SLIGHT_CHANGE) | (recoloured > allowed / 2)
    fingers = _fingers(changed, _new_edges(picture, expected, level, movable), cell_px)
    return np.asarray((unlike | fingers) & ~movable)


def _new_edges(picture: Array, expected: Array, level: Array, movable: Array) -> Array:
    edges = cv2.Canny(cv2.convertScaleAbs(np.log(level) + 1, alpha=128), 30, 60)
    before = grey(expected)
    old = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, _brush(3)) > 0.1 * before + 2
    edges[old | movable] = 0  # a turned board's new edge is not the side of a finger
    if edges.any():  # the shadow of an arm's link is as wide as a finger, but has no fine lines
        lines = compare_texture(picture, expected, ~movable).outlines
        edges[cv2.dilate(lines.view(np.uint8), _brush(5)) == 0] = 0
    return edges


def _fingers(changed: Array, edges: Array, cell_px: float) -> Array:
    """Changes between two new sharp edges a finger apart, since skin can have the hue of wood."""
    side = round(WIDEST_FINGER * cell_px) | 1
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    between = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, brush, borderValue=0) > 0
    return np.asarray(between & (changed | (edges > 0)))


def _brush(width_px: float) -> Array:
    side = max(2, round(width_px)) | 1
    return np.ones((side, side), np.uint8)


def _blobs(mask: Array, cell_px: float) -> list[Array]:
    brush = _brush(THINNEST * cell_px)
    solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, brush)
    solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, brush)
    contours, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return [contour for contour in contours if cv2.contourArea(contour) > SMALLEST * cell_px**2]


def _has_moved(before: Lattice, now: Lattice, level: int) -> bool:
    old, new = (way.to_pixels(way.outline()) for way in (before, now))
    return bool(np.abs(new - old).max() > 2**level / 8)


def _carried(picture: Array, before: Lattice, now: Lattice, level: int) -> Array:
    """The picture, moved as the board has moved."""
    old, new = (to_level(way.to_pixels(way.outline()), level) for way in (before, now))
    motion, _ = cv2.estimateAffinePartial2D(old, new, method=cv2.LMEDS)
    size = (picture.shape[1], picture.shape[0])
    return cv2.warpAffine(picture, motion, size, borderMode=cv2.BORDER_REPLICATE)


def _samples_of(contour: Array, picture: Array) -> Array:
    """The flat indices of some pixels in it and on its edge."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    for thickness in (cv2.FILLED, 3):
        cv2.drawContours(mask, [contour], 0, (1,), thickness)
    inside = np.flatnonzero(mask)
    return inside[:: 1 + len(inside) // 300]


def _has_shifted(contour: Array, picture: Array, expected: Array) -> bool:
    """Whether it lay close by before. The board shows no knock that comes as it is moved itself."""
    y, x = np.divmod(_samples_of(contour, picture), picture.shape[1])
    padded = cv2.copyMakeBorder(expected, *(MOST_SHIFT_PX,) * 4, cv2.BORDER_REPLICATE)
    around = sliding_window_view(padded, (2 * MOST_SHIFT_PX + 1,) * 2, axis=(0, 1))[y, x]
    misfits = np.abs(around - picture[y, x, :, None, None]).sum(axis=(0, 1))
    return bool(misfits.min() < SHIFTED * misfits[MOST_SHIFT_PX, MOST_SHIFT_PX])


def _has_come_back(
    contour: Array, picture: Array, expected: Array, past: list[tuple[Array, Array]]
) -> bool:
    """Whether the table once looked just so. A hand of the table's colour can be learnt over it."""
    inside = _samples_of(contour, picture)
    now = picture.reshape(-1, 3)[inside]
    allowed = FAMILIAR * np.abs(now - expected.reshape(-1, 3)[inside]).sum()
    return any(
        np.abs(now - old.reshape(-1, 3)[inside] * gain).sum() < allowed for old, gain in past
    )


def _has_left(contour: Array, picture: Array, expected: Array, odds: float) -> bool:
    """Whether the outline belongs to the old picture, so that it marks where something was."""
    left, top, width, height = cv2.boundingRect(contour)
    left, top = max(left - 1, 0), max(top - 1, 0)
    window = np.s_[top : top + height + 2, left : left + width + 2]
    x, y = (contour.reshape(-1, 2) - (left, top)).T
    now, before = (edge_strength(image[window])[y, x] for image in (picture, expected))
    return bool(odds * (now > 1.5 * before + 2).sum() <= (before > 1.5 * now + 2).sum())
