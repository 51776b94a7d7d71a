"""The calibration sheet: a lattice of dots whose middle is the origin of the table.

A `scale` of 2 doubles every length on it. That sheet is four pages, joined along its axes.
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.errors import CalibrationError
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import Point
from ttt_pi.vision.discs import locate_disc
from ttt_pi.vision.markers import centre_of_silhouette, find_dots
from ttt_pi.vision.reading import Frame, Pixel

DOT_COLUMNS, DOT_ROWS = 8, 6
DOT_PITCH_MM, DOT_MM = 32.0, 4.0
FEWEST_DOTS = 36
ON_LATTICE = 0.2  # of a pitch
PAPER_MM = (120.0, 88.0)  # half the width and depth within which a piece lies wholly on the sheet
DOT_CLEARANCE_MM = 4.0  # from a dot's edge to a piece's
_MIDDLE = ((DOT_COLUMNS - 1) / 2, (DOT_ROWS - 1) / 2)


@dataclass(frozen=True, eq=False)
class SheetSighting:
    dots_mm: Floats
    dots_px: Floats
    is_joined: bool = False


def dot_places_mm(scale: int = 1) -> Floats:
    indices = np.array(list(product(range(DOT_COLUMNS), range(DOT_ROWS))))
    return np.asarray((indices - _MIDDLE) * DOT_PITCH_MM * scale)


def has_room_at(point_mm: Point, piece_diameter_mm: float, scale: int) -> bool:
    """Whether a piece there would lie on plain paper, clear of the dots."""
    nearest_mm = np.linalg.norm(dot_places_mm(scale) - point_mm, axis=1).min()
    is_clear = nearest_mm >= piece_diameter_mm / 2 + (DOT_MM / 2 + DOT_CLEARANCE_MM) * scale
    return bool(is_clear and np.all(np.abs(point_mm) <= np.multiply(PAPER_MM, scale)))


def read_sheet(frame: Frame, rough: CameraModel, scale: int = 1) -> SheetSighting:
    """Numbers the dots in view. A few may be hidden."""
    dots_px = find_dots(frame, 2 * float(rough.radius_px(np.zeros(3), scale * DOT_MM / 2)))
    if len(dots_px) >= FEWEST_DOTS:
        kept, indices = _grow_lattice(rough.to_table(dots_px, 0.0) / scale)
        for corner in product(*(range(int(low), 1) for low in indices.min(axis=0))):
            inside = np.all((indices >= corner) & (indices - corner < (DOT_COLUMNS, DOT_ROWS)), 1)
            edges = [
                np.sum(indices[inside, axis] - corner[axis] == edge)
                for axis, count in enumerate((DOT_COLUMNS, DOT_ROWS))
                for edge in (0, count - 1)
            ]
            if inside.sum() >= FEWEST_DOTS and min(edges) >= 3:
                dots_mm = (indices[inside] - corner - _MIDDLE) * DOT_PITCH_MM * scale
                return SheetSighting(dots_mm, dots_px[kept][inside], is_joined=scale > 1)
    raise CalibrationError(
        f"the calibration sheet's {DOT_COLUMNS} × {DOT_ROWS} dots are not all in view. Print it "
        "with `ttt-pi print`, lay it flat where the board goes, and check camera.height_mm"
    )


def find_black_piece(
    frame: Frame, camera: CameraModel, layout: Layout, scale: int = 1
) -> Pixel | None:
    """The top face of the one black piece on the sheet."""
    radius_px = float(
        camera.radius_px((0, 0, layout.piece_height_mm), layout.piece_diameter_mm / 2)
    )
    nadir_x, nadir_y = camera.to_pixels((*camera.position_mm[:2], 0.0)).tolist()
    found = []
    for x, y in find_dots(frame, 2 * radius_px):
        if np.all(abs(camera.to_table((x, y), 0.0)) < np.add(PAPER_MM, 5) * scale):
            found.append(locate_disc(frame, (x, y), radius_px, (nadir_x, nadir_y)))
    pieces = [piece for piece in found if piece]
    if len(pieces) != 1:
        return None
    # Black on black, the top's rim is faint beside the wall. The outline of both is sharp.
    middle_px = centre_of_silhouette(frame, pieces[0].centre_px, radius_px)
    at_mm = camera.to_table(middle_px, layout.piece_height_mm / 2)
    x, y = camera.to_pixels((*at_mm, layout.piece_height_mm)).tolist()
    return x, y


def _grow_lattice(dots_mm: Floats) -> tuple[NDArray[np.bool_], Floats]:
    """Which dots lie on one lattice, and their indices from a dot near the middle."""
    seed = dots_mm[np.argmin(np.linalg.norm(dots_mm - np.median(dots_mm, axis=0), axis=1))]
    offsets = dots_mm - seed
    steps = [_usual_step(dots_mm, drawn_mm) for drawn_mm in np.eye(2) * DOT_PITCH_MM]
    places = offsets @ np.linalg.pinv(np.array(steps))
    for reach in range(1, DOT_COLUMNS + 1):
        indices = np.round(places)
        kept = (abs(places - indices).max(axis=1) < ON_LATTICE) & (
            abs(indices).max(axis=1) <= reach
        )
        mapping = cv2.findHomography(offsets[kept], indices[kept])[0] if kept.sum() > 5 else None
        if mapping is not None:
            places = cv2.perspectiveTransform(offsets[None], mapping).reshape(-1, 2).astype(float)
    return kept, indices[kept]


def _usual_step(dots_mm: Floats, drawn_mm: Floats) -> Floats:
    """From a dot to its neighbour about that way. Any one dot's neighbour may be hidden."""
    offsets = dots_mm - dots_mm[:, None]
    nearest = np.linalg.norm(offsets - drawn_mm, axis=2).argmin(axis=1)
    return np.asarray(np.median(offsets[np.arange(len(dots_mm)), nearest], axis=0))
