"""Finds a finger by its length: a strip of one colour that leads away from a gap in the border.

A fingertip can pass for a piece, or lie on one, and the piece then explains the gap. But no piece
goes on for a cell and more across the table.
"""

import numpy as np

from ttt_pi.vision.arrays import DARK_FLOOR, grey, norm, quantile
from ttt_pi.vision.colours import chroma
from ttt_pi.vision.fitting import Fit
from ttt_pi.vision.pieces import Disc
from ttt_pi.vision.pyramid import Array, Pyramid

BEARINGS = np.exp(1j * np.radians(np.arange(-72, 73, 12)))  # from straight outwards
ALONG = np.array([0.15, 0.35, 0.55, 0.8, 1.05])  # cells from the gap
FLANKS = np.add.outer([0.42j, -0.42j], [0.25, 0.55, 0.9]).ravel()  # just clear of a finger
ALIKE, UNLIKE = 0.09, 0.12  # differences of colour along a strip, and to each side of it
OTHER_HUE = 0.035  # in chroma, from the table's
SPARE_SUPPORT = 0.85  # a circle that shows less of its rim may be a part of the hand


def on_stalks(pyramid: Pyramid, fit: Fit, discs: list[Disc]) -> Array:
    """For each station, whether such a strip hides the border there."""
    lattice, stations = fit.lattice, fit.lines.stations
    border = stations.outward != 0
    lost: Array = border & ~fit.seen
    if not lost.any():
        return lost

    def colours_at(points: Array) -> Array:
        pixels = lattice.to_pixels(np.stack([points.real, points.imag], axis=-1))
        rows = pixels.reshape(len(points), -1, 2)
        return pyramid.sample(rows, lattice.pitch_px / 12).reshape(*points.shape, 3)

    places, outwards = stations.points @ (1, 1j), stations.outward * 1j**stations.axis
    beyond = colours_at((places + 0.5 * outwards)[border, None])[:, 0]
    start, ways = places[lost, None, None], (outwards[lost, None] * BEARINGS)[..., None]
    strip, flanks = (colours_at(start + ways * steps) for steps in (ALONG, FLANKS))
    own = quantile(strip, 0.5, axis=2)[:, :, None]
    even = (_difference(strip, own) < ALIKE).all(axis=2)
    even &= _difference(colours_at(start), own)[..., 0] < 1.5 * ALIKE
    # A shadow has only one edge, and the gap between two spares is the table's colour.
    aside = start + ways * FLANKS - complex(*lattice.extent) / 2
    on_table = (abs(aside.real) > lattice.extent[0] / 2) | (abs(aside.imag) > lattice.extent[1] / 2)
    edges = on_table & (_difference(flanks, own) > UNLIKE)
    edged = edges.reshape(*even.shape, 2, -1).any(axis=3).all(axis=2)
    table = quantile(beyond, 0.5, axis=0)
    foreign = norm(chroma(own[:, :, 0]) - chroma(table)) > OTHER_HUE
    for disc in discs:
        if disc.certain and disc.support > SPARE_SUPPORT and disc.cell(lattice.grid) is None:
            even &= (abs(start + ways * ALONG - complex(*disc.centre)) > disc.radius).all(axis=2)
    found: Array = np.zeros_like(lost)
    found[lost] = (even & edged & foreign).any(axis=1)
    return found if np.count_nonzero(found) > 1 else np.zeros_like(lost)  # a finger is wider


def _difference(colours: Array, others: Array) -> Array:
    """Hue counts for more than level, which a finger's own roundness changes."""
    relit = np.log((grey(colours) + DARK_FLOOR) / (grey(others) + DARK_FLOOR))
    return np.asarray(np.hypot(0.7 * relit, 2 * norm(chroma(colours) - chroma(others))))
