"""Finds the cells that cannot be called empty, though no piece was found in them."""

import cv2
import numpy as np

from ttt_pi.vision.arrays import DARK_FLOOR, grey, norm, quantile
from ttt_pi.vision.colours import chroma
from ttt_pi.vision.surface import CELL_PX, Surface

DARKEST = 0.4  # of the paper's level; no shadow is deeper
STRAY_SHARE = 0.05  # of a cell
MARKED = 0.15  # how far a middle may differ from its corners, as a share
CLIPPED = 252


def dazzled_cells(surface: Surface) -> list[int]:
    """Cells whose middles are so bright that a white piece would not show."""
    middle = slice(CELL_PX // 4, -CELL_PX // 4)
    clipped = surface.by_cell(surface.colours)[:, middle, middle].min(axis=3) >= CLIPPED
    return [int(cell) for cell in np.flatnonzero(clipped.mean(axis=(1, 2)) > 0.6)]


def marked_cells(surface: Surface) -> list[int]:
    """Cells whose middles are unlike their corners, or unlike the paper.

    A shadow or a sheen that comes in from one side and reaches the middle covers two corners.
    """
    # Without printed numbers, creases or specks.
    plain = cv2.medianBlur(surface.colours.astype(np.uint8), 7).astype(np.float32)
    smooth = surface.by_cell(plain)
    near, far, half = CELL_PX // 5, CELL_PX - 1 - CELL_PX // 5, CELL_PX // 2
    corners = np.sort(smooth[:, [near, near, far, far], [near, far, near, far]], axis=1)
    middle = smooth[:, half - 2 : half + 2, half - 2 : half + 2].reshape(len(smooth), -1, 3)
    level = quantile(middle, 0.5, axis=1)
    darker = np.maximum(corners[:, 1] - level, 0) / (
        corners[:, 2].max(axis=1)[:, None] + DARK_FLOOR
    )
    lighter = np.maximum(level - corners[:, 2], 0) / (norm(corners[:, 2])[:, None] + DARK_FLOOR)
    own = chroma(surface.paper)
    washed_out = grey(chroma(level) * own) < 0.4 * grey(own * own) - 0.002
    odd = (darker.max(axis=1) > MARKED) | (washed_out & (norm(lighter) > MARKED))
    odd |= norm(lighter) > 3 * MARKED
    # Wherever a piece that was not found lies, it is darker than shade or greyer than the paper.
    too_dark = (plain + DARK_FLOOR < DARKEST * (surface.paper + DARK_FLOOR)) @ np.ones(3) == 3
    too_grey = (grey(chroma(plain) * own) < 0.25 * grey(own * own)) & (norm(own) > 0.1)
    odd |= surface.by_cell(surface.bare & (too_dark | too_grey)).mean(axis=(1, 2)) > STRAY_SHARE
    return [int(cell) for cell in np.flatnonzero(odd)]
