"""Whether a circle on white paper stands out as a piece does, or is a trick of the light."""

from dataclasses import dataclass

import numpy as np

from ttt_pi.vision.pyramid import Array

AROUND_PX = 7.5  # of paper past the rim
STRIP_PX = 3
BEARINGS = np.exp(1j * np.pi * np.arange(18) / 18)
GENTLE = ((0, 1), (1, 1), (0, 2), (1, 2), (0, 3), (2, 1))  # powers along and across the bearing
FEWEST_PIXELS = 100
ROUNDING = 1e-6  # the least misfit of a pixel, from rounding to grey levels


@dataclass(frozen=True, eq=False)
class Relief:
    """A least-squares fit of `piece_terms` to what light alone leaves of lightness and two hues."""

    gram: Array  # by term and term
    moments: Array  # by term and plane
    noise: Array  # by plane, the variance that is left
    depth: float  # the log of how many times a face and its shadow cut the misfit in lightness
    tint: float  # and a face, the misfit in hue


def piece_terms(at: Array, radius_px: float) -> Array:
    """A face, a shadow all round it, and that shadow's lean each way. `at` is x + iy."""
    past_px = np.abs(at) - radius_px
    face, shadow = np.clip(0.5 - past_px / 2, 0, 1), np.exp(-np.square((past_px - 0.5) / 1.5))
    return np.stack([face, shadow, shadow * at.real / radius_px, shadow * at.imag / radius_px], -1)


def relief(planes: Array, bare: Array, centre_px: complex, radius_px: float) -> Relief | None:
    """`planes` is the paper from above, and counts only where it is `bare`. None if too little is.

    Light may do anything along one bearing, as at a shadow's edge or a crease, and curve gently
    across it.
    """
    y, x = np.nonzero(bare)
    at = x + 1j * y - centre_px
    near = np.abs(at) < radius_px + AROUND_PX
    if np.count_nonzero(near) < FEWEST_PIXELS:
        return None
    at, seen = at[near], planes[y[near], x[near]].astype(float)
    seen -= seen.mean(axis=0)
    turned = at / _steepest_bearing(at, seen[:, 0])
    strips = np.arange(turned.real.min(), turned.real.max() + STRIP_PX, STRIP_PX)
    along, across = turned.real / radius_px, turned.imag / radius_px
    light = np.array(
        [
            *np.maximum(1 - np.abs(turned.real - strips[:, None]) / STRIP_PX, 0),
            *(along**i * across**j for i, j in GENTLE),
        ]
    )
    columns = np.hstack([seen, piece_terms(at, radius_px)])
    columns -= light.T @ np.linalg.solve(_gram(light.T), light @ columns)
    seen, terms = columns[:, :3], columns[:, 3:]
    gram, moments = _gram(terms), terms.T @ seen
    misfit = np.square(seen).sum(axis=0) + ROUNDING * len(at)
    left = misfit - (np.linalg.solve(gram, moments) * moments).sum(axis=0)
    hue_explained = np.square(moments[0, 1:]).sum() / gram[0, 0] / misfit[1:].sum()
    depth, tint = np.log([misfit[0] / left[0], 1 / (1 - hue_explained)]).tolist()
    return Relief(gram, moments, left / len(at), depth, tint)


def _gram(columns: Array) -> Array:
    return np.asarray(columns.T @ columns + 1e-6 * np.eye(columns.shape[1]))


def _steepest_bearing(at: Array, seen: Array) -> complex:
    """The one along which strips of the picture differ most."""
    strips = ((at / BEARINGS[:, None]).real // 2).astype(int)
    strips -= strips.min()
    count = int(strips.max()) + 1
    bins = (strips + count * np.arange(len(BEARINGS))[:, None]).ravel()
    sums = np.bincount(bins, np.tile(seen, len(BEARINGS)), count * len(BEARINGS))
    spread = sums * sums / np.maximum(np.bincount(bins, minlength=len(sums)), 1)
    return complex(BEARINGS[spread.reshape(-1, count).sum(axis=1).argmax()])
