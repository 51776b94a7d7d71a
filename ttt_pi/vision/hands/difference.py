"""What has changed since the clear picture, and how much of that the arm and the light explain."""

from typing import NamedTuple

import cv2
import numpy as np

from ttt_pi.vision.hands.changes import BLACK_LEVEL, NEIGHBOURS, WHITE_LEVEL
from ttt_pi.vision.hands.contrast import flicker, is_no_shadow, new_edges, stands_out, table_gain
from ttt_pi.vision.hands.overhead import Mask, joined_to
from ttt_pi.vision.hands.resting_shadow import resting_shadow
from ttt_pi.vision.hands.texture import compare_texture
from ttt_pi.vision.hands.zones import ARM_RADIUS_MM, Zones
from ttt_pi.vision.pyramid import Array

FAINTEST_SHADOW = 0.04  # a logarithm of a pixel's ratio to what it was
GAP_MM = 14.0  # narrower gaps in a change are closed
FOREARM_MM = 70.0


class Difference(NamedTuple):
    expected: Array  # the clear picture, in the present light
    now: Array  # logarithms, as is `before`
    before: Array
    sharpening: Array  # the edges that have come, and below zero, those that have gone
    texture_shows: Mask
    changed: Mask
    unexplained: Mask


def difference(
    picture: Array, clear: Array, zones: Zones, paper: Mask, unseen: Mask | None
) -> Difference:
    """A sheet may have come or gone at `paper`. `unseen` came into view only with a knock."""
    gain = table_gain(picture, clear, paper)
    expected = (clear * gain).astype(np.float32)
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
    texture = compare_texture(picture, expected, zones.table)

    resting = resting_shadow(clear, ~zones.parked, zones.shadows_px[0], zones.mm_per_px)
    shade = zones.shade | resting.mask
    if len(zones.shadows_px) > 1:  # dark skin has a shadow's colour, but not its soft edges
        outlined = zones.morphed(texture.outlines & zones.table, cv2.MORPH_CLOSE, FOREARM_MM)
        shade |= _cast_shadows(change, solid | outlined, zones)

    # Skin of the table's colour has an outline with gaps, which its slight difference fills.
    outline = (sharpening > 0) & ~(shade | zones.work_area)
    solid |= joined_to(stands_out(change, zones.mm_per_px) & ~shade, outline)
    solid |= texture.hidden & ~zones.shade  # a limp arm wanders, and takes its shadow's edge along
    lines = texture.new_lines & zones.table & ~shade
    lines &= joined_to(zones.morphed(lines, cv2.MORPH_DILATE, GAP_MM / 2), solid)
    edges = (sharpening != 0) | lines

    changed = zones.morphed(solid | edges, cv2.MORPH_CLOSE, GAP_MM)
    unexplained = zones.morphed(solid | (edges & ~shade), cv2.MORPH_CLOSE, GAP_MM)
    unexplained &= ~(zones.arm | zones.morphed(paper, cv2.MORPH_DILATE, GAP_MM))
    return Difference(expected, now, before, sharpening, texture.shows, changed, unexplained)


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
