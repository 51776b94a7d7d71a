"""Whether anyone reaches into the work area while the arm is still.

Boards and pieces come and go, but they lie on the table and end there. A hand has an arm, which
leads out of the picture. So a hand is a change that runs from far outside into the work area.
This needs no board, so it outlasts a change of game. What runs in from outside is never learnt.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ttt_pi.vision.hands.changes import BLACK_LEVEL, NEIGHBOURS, WHITE_LEVEL, log_edges
from ttt_pi.vision.hands.contrast import (
    LEAST_TINT,
    flicker,
    is_no_shadow,
    new_edges,
    stands_out,
    table_gain,
    tint,
)
from ttt_pi.vision.hands.departure import has_left
from ttt_pi.vision.hands.knock import after_knock
from ttt_pi.vision.hands.overhead import Mask
from ttt_pi.vision.hands.resting_shadow import resting_shadow
from ttt_pi.vision.hands.texture import compare_texture
from ttt_pi.vision.hands.zones import ARM_RADIUS_MM, BORDER_PX, Zones, rim_of
from ttt_pi.vision.pyramid import Array

FAINTEST_SHADOW = 0.04  # a logarithm of a pixel's ratio to what it was
LEAST_SEEN = 0.5  # of the table's texture. With less, a knock is looked for
GAP_MM = 14.0  # narrower gaps in a change are closed
FOREARM_MM = 70.0
LEAST_HAND_MM2 = 250.0
PRINTED_EDGE = 0.2  # of a line or a dot


@dataclass(frozen=True, eq=False)
class ClearTable:
    picture: Array  # a thumbnail
    shows_sheet: bool = False  # so what lies under the calibration sheet is not known


@dataclass(frozen=True, eq=False)
class Comparison:
    hands: Mask
    outsiders: Mask  # all that has come in from outside, even if it stops short of the work area
    table: ClearTable  # brought up to date where that is safe
    has_things: bool  # something has come or gone outside, or else the camera was knocked
    seen_share: float  # of the table's texture. A knock puts it out of line


def compare(picture: Array, table: ClearTable, zones: Zones, on_sheet: bool) -> Comparison:
    """With `on_sheet`, a white sheet may have been laid that leaves the picture as an arm does."""
    found = _compare(picture, table, zones, on_sheet)
    is_disturbed = found.has_things or found.seen_share < LEAST_SEEN
    if not is_disturbed or not (knock := after_knock(table.picture, picture, zones.table)):
        return found
    moved, unseen = knock
    far = zones.far | (cv2.dilate(unseen.view(np.uint8), NEIGHBOURS, iterations=BORDER_PX) > 0)
    zones = replace(zones, far=far)
    unmoved = found
    found = _compare(picture, replace(table, picture=moved), zones, on_sheet, unseen)
    if found.seen_share < unmoved.seen_share and not unmoved.outsiders.any():
        return unmoved  # the search was misled
    if found.hands.any():  # which may have misled the search, so the old picture is kept
        return replace(found, table=replace(found.table, picture=table.picture))
    return found


def _compare(
    picture: Array, table: ClearTable, zones: Zones, on_sheet: bool, unseen: Mask | None = None
) -> Comparison:
    """After a knock, `unseen` is the rim of the picture that has only now come into view."""

    def morphed(mask: Mask, operation: int, width_mm: float) -> Mask:
        brush = np.ones((round(width_mm / zones.mm_per_px) | 1,) * 2, np.uint8)
        return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), operation, brush) > 0)

    paper = np.zeros_like(zones.far)
    if on_sheet or table.shows_sheet:
        levels = np.log((picture if on_sheet else table.picture) + BLACK_LEVEL)
        paper = tint(levels - np.median(levels[zones.work_area], axis=0)) < LEAST_TINT
    gain = table_gain(picture, table.picture, paper)
    expected = (table.picture * gain).astype(np.float32)
    ceiling = WHITE_LEVEL * np.minimum(gain, 1)
    now, before = (
        np.log(np.minimum(each, ceiling) + BLACK_LEVEL, dtype=np.float32)
        for each in (picture, expected)
    )
    if unseen is not None:  # steadying leaves a pixel over, so what lay next door is not new
        before = np.clip(now, cv2.erode(before, NEIGHBOURS), cv2.dilate(before, NEIGHBOURS))
        before[unseen] = now[unseen]
    now -= flicker(now - before)
    change = now - before
    solid, sharpening = is_no_shadow(change), new_edges(now, before)
    resting = resting_shadow(table.picture, ~zones.parked, zones.shadows_px[0], zones.mm_per_px)
    edges, shade = sharpening != 0, zones.shade | resting.mask
    if len(zones.shadows_px) > 1:
        shade |= _cast_shadows(change, solid, zones)
    # Skin of the table's colour has an outline with gaps, which its slight difference fills.
    outlined = (sharpening > 0) & ~(shade | zones.work_area)
    solid |= _joined_to(stands_out(change, zones.mm_per_px) & ~shade, outlined)
    texture = compare_texture(picture, expected, zones.table)
    solid |= texture.hidden
    lines = texture.new_lines & zones.table & ~shade
    edges |= lines & _joined_to(morphed(lines, cv2.MORPH_DILATE, GAP_MM / 2), solid)
    changed = morphed(solid | edges, cv2.MORPH_CLOSE, GAP_MM)
    unexplained = morphed(solid | (edges & ~shade), cv2.MORPH_CLOSE, GAP_MM) & ~zones.arm
    unexplained &= ~morphed(paper, cv2.MORPH_DILATE, GAP_MM)

    outsiders = np.zeros_like(solid)
    outside = np.where(zones.work_area | rim_of(solid.shape, BORDER_PX), 0, sharpening)
    least_px = LEAST_HAND_MM2 / zones.mm_per_px**2
    things = [part for part in _parts(_joined_to(unexplained, zones.far)) if part.sum() > least_px]
    covered = ~(morphed(texture.shows, cv2.MORPH_DILATE, GAP_MM) | zones.work_area)
    for thing in things:
        if (thing & covered).sum() <= least_px:  # only the light has changed
            continue
        if on_sheet or not has_left(thing, outside, now, before, zones.table):
            outsiders |= thing
    # The rest of a hand may be under the arm, or in its shadow.
    hands = _joined_to(outsiders, ~zones.far) & _joined_to(changed, zones.work_area)

    signs = bool(things), float(np.mean(texture.shows[zones.table]))
    is_about_sheet = on_sheet or table.shows_sheet
    is_as_before = is_about_sheet and _same_print(picture, table.picture, zones)
    if on_sheet or hands.any():
        shows_sheet = table.shows_sheet or is_as_before
        return Comparison(hands, outsiders, replace(table, shows_sheet=shows_sheet), *signs)
    # Skin of the table's colour shows only as two edges, so what lies between is not learnt either.
    unlearnt = morphed(
        morphed(outsiders, cv2.MORPH_CLOSE, FOREARM_MM), cv2.MORPH_DILATE, 2 * GAP_MM
    )
    learnt = np.where(unlearnt[..., None], expected, picture)
    return Comparison(hands, outsiders, ClearTable(learnt, is_as_before), *signs)


def _cast_shadows(change: Array, solid: Mask, zones: Zones) -> Mask:
    """Where a halted arm's shadow has gone from and come to, under the lamp that fits best."""
    votes = 0
    for sign, lines_px in zip((1, -1), zones.shadows_px, strict=True):
        agrees = np.pad(np.where(sign * change[..., 1] > FAINTEST_SHADOW, 1, -1) * ~solid, 1)
        x, y = np.moveaxis(np.clip(lines_px + 1, 0, np.add(solid.shape[::-1], 1)), -1, 0)
        votes += (agrees[y, x] * np.linalg.norm(np.gradient(lines_px, axis=1), axis=-1)).sum(axis=1)
    shadows = np.zeros(solid.shape, np.uint8)
    if np.max(votes) > 0:
        best_px = [lines_px[np.argmax(votes)].copy() for lines_px in zones.shadows_px]
        cv2.polylines(shadows, best_px, False, (1,), round(ARM_RADIUS_MM / zones.mm_per_px))
        flag_px = round(zones.flag_radius_mm / zones.mm_per_px)  # a long arm has a large flag
        cv2.circle(shadows, best_px[-1][0].tolist(), flag_px, (1,), cv2.FILLED)
    return shadows > 0


def _same_print(one: Array, other: Array, zones: Zones) -> bool:
    """Whether most lines and dots in the work area are in both pictures, whatever their light."""
    inside = zones.work_area & ~zones.arm
    first, second = (
        (log_edges(np.log(each + BLACK_LEVEL)) > PRINTED_EDGE) & inside for each in (one, other)
    )
    return bool((first & second).sum() > (first ^ second).sum())


def _parts(mask: Mask) -> list[Mask]:
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    return [np.asarray(labels == label) for label in range(1, count)]


def _joined_to(mask: Mask, place: Mask) -> Mask:
    """Those parts of the mask that touch the place."""
    labels = np.asarray(cv2.connectedComponents(mask.astype(np.uint8))[1])
    return np.asarray(np.isin(labels, np.unique(labels[mask & place])))
