"""Whether a piece shows in a picture at all.

Some do not: white on white with no shadow, or black on black. A network that is marked wrong for
missing those learns to guess, and then sees pieces in empty cells.
"""

import cv2
import numpy as np

from ttt_pi.vision.pieces.network import STRIDE_PX

BEARINGS = np.exp(2j * np.pi * np.arange(16) / 16)
ACROSS_RIM_PX = np.array([-2.0, 0.7])  # the face, and where a shadow or the paper lies
FAINTEST_LEVELS, FAINTEST_SHARE = 4.0, 0.045  # of 255; and of the piece's own level
ARCS = (np.arange(16)[:, None] + np.arange(7)) % 16  # each as long as a shadow on one side


def shows(picture: np.ndarray, centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """For each disc, whether some arc of its rim is a step in colour. Centres are complex."""
    reaches = radii[:, None, None] + ACROSS_RIM_PX
    places = (centres[:, None, None] + BEARINGS[:, None] * reaches).reshape(len(radii), -1)
    x, y = places.real.astype(np.float32), places.imag.astype(np.float32)
    levels = cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    levels = levels.reshape(len(radii), len(BEARINGS), -1, 3).astype(np.float32)
    steps = np.abs(np.median(np.diff(levels, axis=2)[:, ARCS], axis=2)).max(axis=(1, 2, 3))
    return steps > np.maximum(FAINTEST_LEVELS, FAINTEST_SHARE * levels[:, :, 0].mean(axis=(1, 2)))


def unseen_squares(picture: np.ndarray, lengths: np.ndarray, is_disc: np.ndarray) -> np.ndarray:
    """Those of the network's squares that lie on a disc which does not show."""
    unseen = is_disc & (lengths[..., 2] > 0)
    rows, columns = np.nonzero(unseen)
    if len(rows):
        x, y, radii = lengths[rows, columns].T
        middles = (columns + 1j * rows) * STRIDE_PX + (1 + 1j) * (STRIDE_PX - 1) / 2
        unseen[rows, columns] = ~shows(picture, middles + x + 1j * y, radii)
    return unseen
