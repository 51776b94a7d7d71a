"""Spotting a hand while the arm moves: a change in the picture that the arm does not explain.

Pieces move inside the work area, so a change there must be large. Nothing moves in the strip
around it, which every hand has to cross, so there a finger's worth is enough.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt_pi.vision.hands.changes import (
    BLACK_LEVEL,
    NEIGHBOURS,
    WHITE_LEVEL,
    gain_between,
    log_edges,
)
from ttt_pi.vision.hands.overhead import CELL_MM, Mask, Overhead, Points, Viewpoint, grown
from ttt_pi.vision.hands.resting_shadow import (
    BESIDE_MM,
    LINK_RADIUS_MM,
    RestingShadow,
    resting_shadow,
)
from ttt_pi.vision.hands.silhouette import (
    FINE_SLANTS,
    STEEPEST_SLANT,
    Silhouette,
    shadow_lines,
    shadows_of,
)
from ttt_pi.vision.hands.steadier import Steadier
from ttt_pi.vision.hands.texture import compare_texture
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.reading import Frame

# These are logarithms of a pixel's ratio to what it was.
LEAST_CHANGE, FAINTEST_CHANGE = 0.12, 0.05
LEAST_EDGE = 0.06
EDGE_OVER_NOISE = 2.0
DEEPEST_SHADOW = 0.65
MOST_SHADOW_TINT = 0.1

STRIP_MM = 70.0
ZONE_MARGIN_MM = 25.0  # a hand this near the work area is in the way
HALF_FINGER_GAP_MM = 5.0
PIECE_REACH_MM = 30.0  # at the least, from the tool to the far side of a piece that it moves
LEAST_HAND_MM2 = 1300.0
LEAST_FINGER_MM2 = 250.0

Levels = NDArray[np.float32]


@dataclass(frozen=True)
class Margins:
    """How far from the arm's centre lines a change may still be the arm's doing."""

    arm_mm: float
    limp_arm_mm: float  # as it lay before the move
    piece_mm: tuple[float, float] = (0.0, 0.0)  # the diameter and height of what it carries

    @property
    def piece_reach_mm(self) -> float:
        diameter_mm, height_mm = self.piece_mm
        return max(PIECE_REACH_MM, diameter_mm + STEEPEST_SLANT * height_mm)

    @property
    def least_hand_mm2(self) -> float:
        """A piece and its shadow change the place that it left, and the one that it reached."""
        diameter_mm, height_mm = self.piece_mm
        return max(LEAST_HAND_MM2, 2 * diameter_mm * (diameter_mm + STEEPEST_SLANT * height_mm))


def change_between(now: Levels, before: Levels, in_view: Mask) -> Levels:
    """The light or the exposure may have changed too, and what either clips says nothing."""
    sample = np.s_[::4, ::4]
    gain = np.median(((now[sample] + 1) / (before[sample] + 1))[in_view[sample]], axis=0)
    ceiling = WHITE_LEVEL * np.minimum(gain, 1)
    now, before = (np.minimum(each, ceiling) + BLACK_LEVEL for each in (now, before * gain))
    return np.asarray(np.log(now / before), dtype=np.float32)


def is_shade(tint: Array, green: Array) -> Mask:
    """A shadow, coming or going, changes brightness but not colour."""
    return np.asarray((tint < MOST_SHADOW_TINT) & (abs(green) < DEEPEST_SHADOW))


class HandGuard:
    """For one move. An arm is a polyline through all that moves, ending in its tool and flag."""

    def __init__(
        self,
        before: Frame,
        arm_before_mm: Points,
        camera: Viewpoint,
        work_area_mm: ArrayLike,
        margins: Margins,
    ) -> None:
        self._map = table = Overhead(camera, np.add(work_area_mm, STRIP_MM), before)
        self._before, self._margins = table.picture(before), margins
        self._darkest = self._before.min(axis=-1) + BLACK_LEVEL  # the darker, the noisier
        self._zone = table.within(np.add(work_area_mm, ZONE_MARGIN_MM))
        self._strip = ~table.within(work_area_mm)
        self._unswept = self._strip.copy()  # by the tool, which may leave a piece behind
        edge = grown(np.pad(~table.in_view, 1, constant_values=True), CELL_MM)[1:-1, 1:-1]
        self._persons_edge = edge & (table.y_mm < -np.asarray(work_area_mm)[1])
        self._arms_side = (table.y_mm > 0) | (edge & ~self._persons_edge)
        self._crossed = self._strip & ~self._arms_side  # by every hand
        self._watched = table.in_view & ~self._covered([arm_before_mm], margins.limp_arm_mm)
        self.is_doubtful = False  # something showed on the person's side, but too little to tell
        self._resting = self._shadow_before(arm_before_mm)
        self._steadier = Steadier(self._before, self._watched.copy())
        self._silhouette = Silhouette(table, arm_before_mm, margins.arm_mm, margins.limp_arm_mm)
        # A camera that trembles changes the picture wherever it has edges of its own.
        own_edges = log_edges(np.log(self._before + BLACK_LEVEL))
        self._least_change = LEAST_CHANGE + own_edges / 2
        self._own_edges = np.asarray(cv2.dilate(own_edges, NEIGHBOURS))

    def watch_only_beyond(self, y_mm: float) -> None:
        """For an arm that may lie anywhere on the other side of this line across the table."""
        self._zone = (self._map.y_mm - y_mm) * y_mm > 0
        self._watched &= self._zone

    def sees_hand(self, frame: Frame, arms_mm: Points) -> bool:
        """`arms_mm` is every pose that the arm may have had while the frame was taken."""
        tool_path_mm = arms_mm[:, -2, :2].repeat(2, axis=0)  # a line needs two ends
        self._unswept &= ~self._map.around(tool_path_mm[None], self._margins.piece_reach_mm)
        foreign, fingers, shaded = self._foreign(frame, arms_mm)
        self.is_doubtful = bool(np.any(foreign & self._crossed))
        joined = grown(foreign, HALF_FINGER_GAP_MM)
        count, labels = cv2.connectedComponents(joined.astype(np.uint8))

        def areas_mm2(where: Mask) -> Points:
            cells = np.bincount(np.asarray(labels)[where], minlength=count)
            return np.asarray(cells * CELL_MM**2, dtype=float)

        is_large = areas_mm2(foreign) > self._margins.least_hand_mm2
        comes_from_outside = areas_mm2((foreign & self._unswept) | fingers) > LEAST_FINGER_MM2
        # What touches the arm's shadow may go on, unseen, underneath.
        is_near = areas_mm2(joined & (self._zone | shaded)) > 0
        return bool(np.any((is_large | comes_from_outside) & is_near))

    def _foreign(self, frame: Frame, arms_mm: Points) -> tuple[Mask, Mask, Mask]:
        """What is neither the arm nor its shadow; of that, the fine lines that run in from the
        person's side, as no piece does; and where the shadow may be.
        """
        now = self._steadier.steadied(self._map.picture(frame))
        change = change_between(now, self._before, self._map.in_view)
        blue, green, red = cv2.split(change)
        most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
        size = np.maximum(most, -least)
        edges = log_edges(change)
        noise = np.median((edges * self._darkest)[::3, ::3]) / self._darkest
        has_changed = size > np.maximum(FAINTEST_CHANGE, noise)
        could_be_shade = is_shade(most - least, green)
        arms_mm = self._silhouette.poses(has_changed, could_be_shade, arms_mm)
        shaded, was_shaded = self._silhouette.shadows(has_changed, arms_mm)
        watched = self._watched & ~self._covered(arms_mm, self._margins.arm_mm)

        texture = compare_texture(now, self._before * gain_between(now, self._before), watched)

        stands_out = size > self._least_change + noise / 2
        may_be_shadow = np.where(green < 0, shaded, was_shaded)
        is_entering = self._from_persons_side(stands_out & self._map.in_view)
        lines = texture.outlines & watched & ~self._arms_side
        fingers = lines & self._from_persons_side(lines)
        if is_entering.any() or fingers.any():  # which is rare, and this runs on every frame
            known = self._known_shadows(arms_mm)
            may_be_shadow &= ~is_entering | known
            fingers &= ~known  # a small lamp casts sharp shadows
        is_shadow = could_be_shade & (may_be_shadow | texture.shows)
        unlike = (stands_out & watched & ~is_shadow).astype(np.uint8)
        solid = cv2.morphologyEx(unlike, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)) > 0
        # Skin of the table's own colour only hides its texture, and shows as an outline.
        solid |= texture.hidden & self._crossed & watched
        is_edge = edges > np.maximum(LEAST_EDGE, EDGE_OVER_NOISE * noise) + self._own_edges
        outline = is_edge & self._strip & ~(shaded | was_shaded)
        return solid | (outline & watched) | fingers, fingers, shaded

    def _from_persons_side(self, changed: Mask) -> Mask:
        """The changes that run in from there alone. The arm's shadow begins at the arm's base."""
        labels = np.asarray(
            cv2.connectedComponents(grown(changed, HALF_FINGER_GAP_MM).view(np.uint8))[1]
        )
        entering, rooted = (labels[changed & end] for end in (self._persons_edge, self._arms_side))
        return np.asarray(np.isin(labels, np.setdiff1d(entering, rooted)))

    def _shadow_before(self, arm_mm: Points) -> RestingShadow:
        is_table = self._map.in_view & ~self._covered([arm_mm], LINK_RADIUS_MM)
        lines_px = self._map.cells(shadow_lines(arm_mm))
        return resting_shadow(self._before, is_table, lines_px, CELL_MM)

    def _known_shadows(self, arms_mm: Points) -> Mask:
        """Those that the lamp casts, if the picture from before the move showed where it is."""
        mask, lamp = self._resting
        if lamp is None:
            return mask
        lines_mm = np.array([shadows_of(arm, FINE_SLANTS[[lamp]])[:, 0] for arm in arms_mm])
        return mask | self._map.around(lines_mm, BESIDE_MM)

    def _covered(self, arms_mm: ArrayLike, radius_mm: float) -> Mask:
        table, points_mm = self._map, np.asarray(arms_mm)
        links_mm = (points_mm[:, end - 1 : end + 1] for end in range(1, points_mm.shape[1]))
        covered = np.zeros_like(table.in_view)
        for link in links_mm:
            enlargement = float(table.enlargement(link[..., 2].max()))
            covered |= table.around(table.hidden_by(link), radius_mm * enlargement)
        return covered
