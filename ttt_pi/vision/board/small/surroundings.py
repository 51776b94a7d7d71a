"""Tells a fit to the whole board from one to part of a larger grid."""

import cv2
import numpy as np

from ttt_pi.vision.arrays import MEAN_OF_CHANNELS
from ttt_pi.vision.board.small.fitting import Fit
from ttt_pi.vision.board.small.lines import CELL_PX, STATIONS_PER_CELL, ridges
from ttt_pi.vision.pyramid import Pyramid


def in_larger_grid(pyramid: Pyramid, fit: Fit) -> bool:
    """Whether more lines run between these, or a further row of cells adjoins a side."""
    lattice, lines = fit.lattice, fit.lines
    margin = 1 + 2 / STATIONS_PER_CELL
    around = lattice.rectify(pyramid, np.full(2, -margin), lattice.extent + margin, CELL_PX)
    plain = cv2.transform(around, MEAN_OF_CHANNELS[None]).astype(np.float32)
    # For each direction, which points are on a line: rows are stations, from one cell outside.
    ruled = []
    for image in (plain, cv2.transpose(plain)):
        size = (image.shape[1], image.shape[0] * STATIONS_PER_CELL // CELL_PX)
        means = cv2.resize(image, size, interpolation=cv2.INTER_AREA)[2:-2]
        ridge = cv2.dilate(ridges(means, lines.light_ink), np.ones((1, 3), np.uint8))
        ruled.append(ridge > 0.4 * lines.contrast)

    first_px, board = round(margin * CELL_PX), slice(STATIONS_PER_CELL, -STATIONS_PER_CELL)
    for image, marks, crossing in zip(
        (around, around.swapaxes(0, 1)), ruled, ruled[::-1], strict=True
    ):
        cells = marks[board, first_px:-first_px].mean(axis=0).reshape(-1, CELL_PX)
        if (cells[:, CELL_PX // 5 : -CELL_PX // 5].max(axis=1) > 0.75).mean() > 0.5:
            return True
        inner_px = np.arange(first_px + CELL_PX, marks.shape[1] - first_px, CELL_PX)
        on_lines = marks[:, inner_px[:, None] + np.arange(-3, 3)].max(axis=2)
        for way in (1, -1):
            if on_lines[::way][1 : STATIONS_PER_CELL - 1].mean() <= 0.7:
                continue  # the inner lines do not run on
            next_line, border = (
                crossing[board, ::way][:, at_px - 4 : at_px + 4].any(axis=1).mean()
                for at_px in (first_px - CELL_PX, first_px)
            )
            # Gaps between spares look like stubs too, but not with paper on both sides.
            outside, inside = (
                np.sort(image[::way][at_px, first_px:-first_px], axis=0)[
                    [CELL_PX // 2, -CELL_PX // 2]
                ]
                for at_px in (first_px - CELL_PX // 3, first_px + CELL_PX // 5)
            )
            same_paper = np.allclose(outside, inside, rtol=0, atol=0.12 * inside.max())
            if next_line > 0.7 or (border > 0.7 and same_paper):
                return True
    return False
