"""Takes a knock to the camera out of each frame of a move, by following the first one's corners."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ttt_pi.vision.arrays import DARK_FLOOR
from ttt_pi.vision.hands.changes import gain_between
from ttt_pi.vision.hands.overhead import Mask

MOST_CORNERS, FEWEST_CORNERS = 60, 8
CORNER_QUALITY, CORNER_SPACING_PX = 0.02, 5
AGREEMENT_PX = 0.5  # a smaller shift is also not worth taking out
WINDOW_PX, DETAIL_PX = (11, 11), (7, 7)
DETAIL_GAIN = 200.0

Picture = NDArray[np.float32]


class Steadier:
    def __init__(self, first: Picture, is_table: Mask) -> None:
        """Only the table is followed. An arm also moves as one, and has the boldest corners."""
        self._picture, self._first, self._is_table = first, detail_of(first), is_table
        corners = cv2.goodFeaturesToTrack(
            self._first,
            MOST_CORNERS,
            CORNER_QUALITY,
            CORNER_SPACING_PX,
            mask=is_table.view(np.uint8),
        )
        self._corners = np.reshape([] if corners is None else corners, (-1, 1, 2)).astype("f4")

    def steadied(self, picture: Picture) -> Picture:
        """Left as it is, unless some of the first picture's corners have moved as one."""
        corners = self._corners
        if len(corners) < FEWEST_CORNERS:
            return picture
        detail = detail_of(picture)
        found, _, _ = cv2.calcOpticalFlowPyrLK(
            self._first, detail, corners, corners.copy(), winSize=WINDOW_PX, maxLevel=2
        )
        back, agrees = cv2.estimateAffinePartial2D(
            found, corners, ransacReprojThreshold=AGREEMENT_PX
        )
        # Few need agree: most corners may belong to pieces that have been moved meanwhile.
        if back is None or np.count_nonzero(agrees) < FEWEST_CORNERS:
            return picture
        size = picture.shape[1::-1]
        # A turn hardly moves the middle, where the board is, so the shift is judged at the ends.
        ends = np.array([(0, 0, 1), (*size, 1)])
        if np.linalg.norm(ends @ back.T - ends[:, :2], axis=1).max() < AGREEMENT_PX:
            return picture
        # Where only the first picture reaches, nothing but the light has changed.
        shifted = np.asarray(self._picture * gain_between(picture, self._picture), np.float32)
        cv2.warpAffine(picture, back, size, shifted, borderMode=cv2.BORDER_TRANSPARENT)
        # In a regular pattern, every corner may have been taken for its neighbour.
        return shifted if self._likeness(detail_of(shifted)) > self._likeness(detail) else picture

    def _likeness(self, detail: NDArray[np.uint8]) -> float:
        now, first = (each[None, self._is_table] for each in (detail, self._first))
        return float(cv2.matchTemplate(now, first, cv2.TM_CCOEFF_NORMED)[0, 0])


def detail_of(picture: Picture) -> NDArray[np.uint8]:
    """Without the light's slow changes, or the bands of a flickering lamp would be followed."""
    levels = np.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) + np.float32(DARK_FLOOR))
    detail = levels - cv2.blur(levels, DETAIL_PX)
    return np.asarray(np.clip(128 + DETAIL_GAIN * detail, 0, 255), dtype=np.uint8)
