"""Whether anyone reaches into the work area while the arm is still.

Boards and pieces come and go, but they lie on the table and end there. A hand has an arm, which
leads out of the picture. So a hand is a change that runs from far outside into the work area.
This needs no board, so it outlasts a change of game. What runs in from outside is never learnt.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ttt_pi.vision.hands.changes import BLACK_LEVEL, NEIGHBOURS, WHITE_LEVEL, log_edges
from ttt_pi.vision.hands.knock import after_knock
from ttt_pi.vision.hands.overhead import Mask
from ttt_pi.vision.hands.resting_shadow import resting_shadow
from ttt_pi.vision.hands.zones import ARM_RADIUS_MM, BORDER_PX, Zones, rim_of
from ttt_pi.vision.pyramid import Array

# These are logarithms of a pixel's ratio to what it was.
LEAST_TINT, SHADOW_TINT, DEEPEST_SHADOW = 0.07, 0.25, 0.8
LEAST_EDGE, EDGE_OVER_NOISE = 0.035, 2.0
MOST_FLICKER, FAINTEST_SHADOW = 0.1, 0.04
LEFT_ODDS = 2.0  # of old edges to new ones, round a thing that has left. A close call is a hand

GAP_MM = 14.0  # narrower gaps in a change are closed
FOREARM_MM, WIDEST_HAND_MM = 70.0, 90.0
LEAST_HAND_MM2 = 250.0
PRINTED_EDGE = 0.2  # of a line or a dot
MARGIN_SHARE = 0.1  # of the picture's height: this rim shows the table, whatever game is on it
MOST_PAPER = 0.9  # of that rim. With more, the table itself has the colour of paper


@dataclass(frozen=True, eq=False)
class ClearTable:
    picture: Array  # a thumbnail
    shows_sheet: bool = False  # so what lies under the calibration sheet is not known


@dataclass(frozen=True, eq=False)
class Comparison:
    hands: Mask
    outsiders: Mask  # all that has come in from outside, even if it stops short of the work area
    table: ClearTable  # brought up to date where that is safe
    is_disturbed: bool  # something has come or gone outside, or else the camera was knocked


def compare(picture: Array, table: ClearTable, zones: Zones, on_sheet: bool) -> Comparison:
    """With `on_sheet`, a white sheet may have been laid that leaves the picture as an arm does."""
    found = _compare(picture, table, zones, on_sheet)
    is_table = ~(zones.arm | zones.work_area)
    if not found.is_disturbed or not (knock := after_knock(table.picture, picture, is_table)):
        return found
    moved, unseen = knock
    far = zones.far | (cv2.dilate(unseen.view(np.uint8), NEIGHBOURS, iterations=BORDER_PX) > 0)
    zones = replace(zones, far=far)
    found = _compare(picture, replace(table, picture=moved), zones, on_sheet, unseen)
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
        paper = _tint(levels - np.median(levels[zones.work_area], axis=0)) < LEAST_TINT
    gain = _gain(picture, table.picture, paper)
    expected = (table.picture * gain).astype(np.float32)
    ceiling = WHITE_LEVEL * np.minimum(gain, 1)
    now, before = (
        np.log(np.minimum(each, ceiling) + BLACK_LEVEL, dtype=np.float32)
        for each in (picture, expected)
    )
    if unseen is not None:  # steadying leaves a pixel over, so what lay next door is not new
        before = np.clip(now, cv2.erode(before, NEIGHBOURS), cv2.dilate(before, NEIGHBOURS))
        before[unseen] = now[unseen]
    now -= _flicker(now - before)
    change = now - before
    solid, sharpening = _is_no_shadow(change), _sharpening(now, before)
    resting = resting_shadow(table.picture, ~zones.parked, zones.shadows_px[0], zones.mm_per_px)
    edges, shade = sharpening != 0, zones.shade | resting.mask
    if len(zones.shadows_px) > 1:
        shade |= _cast_shadows(change, solid, zones)
    # Skin of the table's colour has an outline with gaps, which its slight difference fills.
    outlined = (sharpening > 0) & ~(shade | zones.work_area)
    solid |= _joined_to(_stands_out(change, zones.mm_per_px) & ~shade, outlined)
    changed = morphed(solid | edges, cv2.MORPH_CLOSE, GAP_MM)
    unexplained = morphed(solid | (edges & ~shade), cv2.MORPH_CLOSE, GAP_MM) & ~zones.arm
    unexplained &= ~morphed(paper, cv2.MORPH_DILATE, GAP_MM)

    outsiders = np.zeros_like(solid)
    outside = np.where(zones.work_area | rim_of(solid.shape, BORDER_PX), 0, sharpening)
    least_px = LEAST_HAND_MM2 / zones.mm_per_px**2
    things = [part for part in _parts(_joined_to(unexplained, zones.far)) if part.sum() > least_px]
    for thing in things:
        if on_sheet or not _has_left(thing, outside):
            outsiders |= thing
    # The rest of a hand may be under the arm, or in its shadow.
    hands = _joined_to(outsiders, ~zones.far) & _joined_to(changed, zones.work_area)

    is_about_sheet = on_sheet or table.shows_sheet
    is_as_before = is_about_sheet and _same_print(picture, table.picture, zones)
    if on_sheet or hands.any():
        shows_sheet = table.shows_sheet or is_as_before
        return Comparison(hands, outsiders, replace(table, shows_sheet=shows_sheet), bool(things))
    # Skin of the table's colour shows only as two edges, so what lies between is not learnt either.
    unlearnt = morphed(
        morphed(outsiders, cv2.MORPH_CLOSE, FOREARM_MM), cv2.MORPH_DILATE, 2 * GAP_MM
    )
    learnt = np.where(unlearnt[..., None], expected, picture)
    return Comparison(hands, outsiders, ClearTable(learnt, is_as_before), bool(things))


def _gain(picture: Array, clear: Array, paper: Mask) -> Array:
    """How much brighter the table has become, judged where no sheet has come or gone."""
    margin = rim_of(picture.shape, round(MARGIN_SHARE * len(picture)))
    if np.mean(paper[margin]) < MOST_PAPER:
        margin &= ~paper
    return np.asarray(np.median(((picture[margin] + 1) / (clear[margin] + 1))[::3], axis=0))


def _flicker(change: Array) -> Array:
    """Mains light and a rolling shutter make whole rows a little lighter or darker."""
    green = change[..., 1]
    is_slight = abs(green) < MOST_FLICKER
    rows = (green * is_slight).sum(axis=1) / np.maximum(is_slight.sum(axis=1), green.shape[1] / 4)
    return np.asarray(cv2.blur(rows.astype(np.float32), (1, 3)).reshape(-1, 1, 1))


def _stands_out(change: Array, mm_per_px: float) -> Mask:
    """Bands no wider than a hand that have changed unlike both their sides, as light does not."""
    levels = cv2.convertScaleAbs(np.clip(change + 1, 0, 2), alpha=127.5)
    around = cv2.medianBlur(levels, round(2 * WIDEST_HAND_MM / mm_per_px) | 1)
    unlike = cv2.absdiff(levels, around).max(axis=-1) > 127.5 * LEAST_TINT
    return np.asarray(cv2.morphologyEx(unlike.astype(np.uint8), cv2.MORPH_OPEN, NEIGHBOURS) > 0)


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


def _has_left(thing: Mask, sharpening: Array) -> bool:
    """The outline of a change is an edge in the picture that holds the thing, and not the other."""
    contours, _ = cv2.findContours(thing.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    x, y = np.asarray(contours[0], int).reshape(-1, 2).T
    edges = sharpening[y, x]
    return bool((edges < 0).sum() > LEFT_ODDS * (edges > 0).sum())


def _is_no_shadow(change: Array) -> Mask:
    """A shadow is lit by other light than the lamp's: the deeper it is, the more it is tinted."""
    depth = abs(change[..., 1])
    unlike = (depth > DEEPEST_SHADOW) | (_tint(change) > LEAST_TINT + SHADOW_TINT * depth)
    return np.asarray(cv2.morphologyEx(unlike.astype(np.uint8), cv2.MORPH_OPEN, NEIGHBOURS) > 0)


def _tint(change: Array) -> Array:
    blue, green, red = cv2.split(change)
    return np.asarray(cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red))


def _sharpening(now: Array, before: Array) -> Array:
    """The strength of the edges that have come, and below zero, of those that have gone."""
    of_change, of_now, of_before = map(log_edges, (now - before, now, before))
    darkest = np.exp(np.minimum(now, before).min(axis=-1))  # the darker, the noisier
    noise = np.median((of_change * darkest)[::3, ::3]) / darkest
    least = np.maximum(LEAST_EDGE, EDGE_OVER_NOISE * noise)
    # A camera that trembles moves every edge a little.
    came = of_now > cv2.dilate(of_before, NEIGHBOURS)
    went = of_before > cv2.dilate(of_now, NEIGHBOURS)
    is_edge = of_change > least + np.minimum(of_now, of_before) / 2
    return np.where(is_edge & (came | went), of_now - of_before, 0)


def _parts(mask: Mask) -> list[Mask]:
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    return [np.asarray(labels == label) for label in range(1, count)]


def _joined_to(mask: Mask, place: Mask) -> Mask:
    """Those parts of the mask that touch the place."""
    labels = np.asarray(cv2.connectedComponents(mask.astype(np.uint8))[1])
    return np.asarray(np.isin(labels, np.unique(labels[mask & place])))
