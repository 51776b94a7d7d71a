"""The table from straight above, in square cells, so that one rule suits every camera."""

from typing import Protocol

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt_pi.vision.reading import Frame

CELL_MM = 2.5
SMOOTHING_PX = 5  # against noise

Mask = NDArray[np.bool_]
Points = NDArray[np.float64]


class Viewpoint(Protocol):
    @property
    def position_mm(self) -> tuple[float, float, float]: ...

    def to_pixels(self, points_mm: ArrayLike) -> Points: ...


class Overhead:
    """Covers a rectangle about the origin, of which `half_mm` is half the width and depth."""

    def __init__(self, camera: Viewpoint, half_mm: ArrayLike, frame: Frame) -> None:
        self._eye_mm = np.array(camera.position_mm)
        self._half_mm = np.asarray(half_mm)
        x, y = np.meshgrid(*(np.arange(-half, half, CELL_MM) for half in self._half_mm))
        self._from_centre_mm, self.y_mm = (abs(x), abs(y)), y
        self._pixels = camera.to_pixels(np.dstack([x, y, 0 * x])).astype(np.float32)
        is_inside = (self._pixels >= 0) & (self._pixels < frame.shape[1::-1])
        self.in_view: Mask = np.logical_and.reduce(is_inside, axis=-1)

    def picture(self, frame: Frame) -> NDArray[np.float32]:
        smooth = cv2.blur(frame, (SMOOTHING_PX, SMOOTHING_PX))
        x, y = cv2.split(self._pixels)
        cells = cv2.remap(smooth, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cells, dtype=np.float32)

    def within(self, half_mm: ArrayLike) -> Mask:
        (x, y), (width, depth) = self._from_centre_mm, np.asarray(half_mm)
        return np.asarray((x <= width) & (y <= depth))

    def enlargement(self, height_mm: ArrayLike) -> Points:
        return np.asarray(self._eye_mm[2] / np.maximum(self._eye_mm[2] - height_mm, 1))

    def hidden_by(self, points_mm: Points) -> Points:
        """The places on the table that are behind these points in the air."""
        eye_mm = self._eye_mm[:2]
        from_eye_mm = (points_mm[..., :2] - eye_mm) * self.enlargement(points_mm[..., 2:])
        return np.asarray(eye_mm + from_eye_mm)

    def cells(self, places_mm: Points) -> NDArray[np.int32]:
        return np.asarray(np.rint((places_mm + self._half_mm) / CELL_MM), dtype=np.int32)

    def around(self, lines_mm: Points, radius_mm: float) -> Mask:
        return np.asarray(self.gaps_mm(lines_mm, radius_mm) <= radius_mm)

    def gaps_mm(self, lines_mm: Points, within_mm: float) -> Points:
        """From each cell to the nearest line. Those longer than `within_mm` are cut short."""
        border = int(within_mm / CELL_MM) + 1  # lines just off the map count too
        canvas = np.ones(np.add(self.in_view.shape, 2 * border), np.uint8)
        cv2.polylines(canvas, list(self.cells(lines_mm).copy(order="C") + border), False, (0,))
        gaps = cv2.distanceTransform(canvas, cv2.DIST_L2, 3)[border:-border, border:-border]
        return np.asarray(np.minimum(gaps, border) * CELL_MM)


def grown(mask: Mask, by_mm: float) -> Mask:
    cells = 2 * round(by_mm / CELL_MM) + 1
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((cells, cells), np.uint8)) > 0)


def joined_to(mask: Mask, place: Mask) -> Mask:
    """Those parts of the mask that touch the place."""
    labels = np.asarray(cv2.connectedComponents(mask.astype(np.uint8))[1])
    return np.asarray(np.isin(labels, np.unique(labels[mask & place])))
