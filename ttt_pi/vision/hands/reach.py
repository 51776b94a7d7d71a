"""Whether anyone reaches into the work area while the arm is still.

Boards and pieces come and go, but they lie on the table and end there. A hand has an arm, which
leads out of the picture. So a hand is a change that runs from far outside into the work area.
This needs no board, so it outlasts a change of game. What runs in from outside is never learnt.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ttt_pi.vision.hands.changes import BLACK_LEVEL, NEIGHBOURS, log_edges
from ttt_pi.vision.hands.contrast import LEAST_TINT, tint
from ttt_pi.vision.hands.departure import has_left
from ttt_pi.vision.hands.difference import FOREARM_MM, GAP_MM, difference
from ttt_pi.vision.hands.knock import after_knock
from ttt_pi.vision.hands.overhead import Mask, joined_to
from ttt_pi.vision.hands.zones import BORDER_PX, Zones, rim_of
from ttt_pi.vision.pyramid import Array

LEAST_SEEN = 0.5  # of the table's texture. With less, a knock is looked for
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
    paper, is_about_sheet = np.zeros_like(zones.far), on_sheet or table.shows_sheet
    if is_about_sheet:
        levels = np.log((picture if on_sheet else table.picture) + BLACK_LEVEL)
        paper = tint(levels - np.median(levels[zones.work_area], axis=0)) < LEAST_TINT
    seen = difference(picture, table.picture, zones, paper, unseen)

    outsiders = np.zeros_like(paper)
    outside = np.where(zones.work_area | rim_of(paper.shape, BORDER_PX), 0, seen.sharpening)
    least_px = LEAST_HAND_MM2 / zones.mm_per_px**2
    parts = _parts(joined_to(seen.unexplained, zones.far))
    things = [part for part in parts if part.sum() > least_px]
    covered = ~(zones.morphed(seen.texture_shows, cv2.MORPH_DILATE, GAP_MM) | zones.work_area)
    for thing in things:
        if (thing & covered).sum() <= least_px:  # only the light has changed
            continue
        if on_sheet or not has_left(thing, outside, seen.now, seen.before, zones.table):
            outsiders |= thing
    # The rest of a hand may be under the arm, or in its shadow.
    hands = joined_to(outsiders, ~zones.far) & joined_to(seen.changed, zones.work_area)

    signs = bool(things), float(np.mean(seen.texture_shows[zones.table]))
    is_as_before = is_about_sheet and _same_print(picture, table.picture, zones)
    if on_sheet or hands.any():
        shows_sheet = table.shows_sheet or is_as_before
        return Comparison(hands, outsiders, replace(table, shows_sheet=shows_sheet), *signs)
    # Skin of the table's colour shows only as two edges, so what lies between is not learnt either.
    between = zones.morphed(outsiders, cv2.MORPH_CLOSE, FOREARM_MM)
    unlearnt = zones.morphed(between, cv2.MORPH_DILATE, 2 * GAP_MM)
    learnt = np.where(unlearnt[..., None], seen.expected, picture)
    return Comparison(hands, outsiders, ClearTable(learnt, is_as_before), *signs)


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
