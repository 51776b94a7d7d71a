"""The board from above, once its pieces are known."""

from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.vision.arrays import quantile
from ttt_pi.vision.bare import bare_paper
from ttt_pi.vision.colours import cell_corner_colours, has_hue_of
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.pieces import Disc, footprints
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.stalks import on_stalks

CELL_PX = 20
CLEARANCE = 0.09  # cells from a line or a piece within which it may tint the paper
CLEARANCE_PX = 2.8  # or this, in a small picture


@dataclass(frozen=True, eq=False)
class Surface:
    """The board from above, and which of its pixels should be bare paper."""

    fit: Fit
    discs: list[Disc]
    colours: Array
    bare: Array
    paper: Array  # BGR
    foreign: Array  # bare, yet not the paper's colour under any shadow or glare
    stalked: Array  # for each station, whether a finger leads away from it

    def by_cell(self, image: Array) -> Array:
        grid = self.fit.lattice.grid
        tiles = image.reshape(grid.rows, CELL_PX, grid.columns, CELL_PX, *image.shape[2:])
        return np.asarray(tiles.swapaxes(1, 2).reshape(-1, CELL_PX, CELL_PX, *image.shape[2:]))


def paper_colour(pyramid: Pyramid, fit: Fit) -> Array:
    """The usual colour of the cells' corners."""
    return quantile(cell_corner_colours(pyramid, fit).reshape(-1, 3), 0.5, axis=0)


def survey(pyramid: Pyramid, fit: Fit, discs: list[Disc], paper: Array) -> Surface:
    lattice = fit.lattice
    colours = lattice.rectify(pyramid, np.zeros(2), lattice.extent, CELL_PX).astype(np.float32)
    clearance = max(CLEARANCE, CLEARANCE_PX / lattice.pitch_px)
    bare = bare_paper(fit, footprints(discs), CELL_PX, 0.0, clearance) > 0
    if bare.any():
        paper = quantile(colours[bare], 0.5, axis=0)
    foreign = bare & ~has_hue_of(cv2.blur(colours, (2, 2)), paper)
    return Surface(fit, discs, colours, bare, paper, foreign, on_stalks(pyramid, fit, discs))
