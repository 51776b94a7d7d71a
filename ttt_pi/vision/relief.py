"""Whether a circle on white paper stands out as a piece does, or is a trick of the light."""

import numpy as np

from ttt_pi.vision.pyramid import Array

AROUND_PX = 7.5  # of paper past the rim
STRIP_PX = 3
BEARINGS = np.exp(1j * np.pi * np.arange(18) / 18)
GENTLE = ((0, 1), (1, 1), (0, 2), (1, 2), (0, 3), (2, 1))  # powers along and across the bearing
FEWEST_PIXELS = 100


def relief(level: Array, bare: Array, centre_px: complex, radius_px: float) -> float:
    """The log of how many times a face and its shadow cut the misfit that light alone leaves.

    Light may do anything along one bearing, as at a shadow's edge or a crease, and curve gently
    across it. `level` is the paper from above, and counts only where it is `bare`.
    """
    y, x = np.nonzero(bare)
    at = x + 1j * y - centre_px
    near = np.abs(at) < radius_px + AROUND_PX
    if np.count_nonzero(near) < FEWEST_PIXELS:
        return 0.0
    at, seen = at[near], level[y[near], x[near]].astype(float)
    seen -= seen.mean()
    turned = at / _steepest_bearing(at, seen)
    strips = np.arange(turned.real.min(), turned.real.max() + STRIP_PX, STRIP_PX)
    along, across = turned.real / radius_px, turned.imag / radius_px
    light = [
        *np.maximum(1 - np.abs(turned.real - strips[:, None]) / STRIP_PX, 0),
        *(along**i * across**j for i, j in GENTLE),
    ]
    past_px = np.abs(at) - radius_px
    face, shadow = np.clip(0.5 - past_px / 2, 0, 1), np.exp(-np.square((past_px - 0.5) / 1.5))
    piece = [face, shadow, shadow * along, shadow * across]
    return float(np.log(_misfit(light, seen) / _misfit(light + piece, seen)))


def _steepest_bearing(at: Array, seen: Array) -> complex:
    """The one along which strips of the picture differ most."""
    strips = ((at / BEARINGS[:, None]).real // 2).astype(int)
    strips -= strips.min()
    count = int(strips.max()) + 1
    bins = (strips + count * np.arange(len(BEARINGS))[:, None]).ravel()
    sums = np.bincount(bins, np.tile(seen, len(BEARINGS)), count * len(BEARINGS))
    spread = sums * sums / np.maximum(np.bincount(bins, minlength=len(sums)), 1)
    return complex(BEARINGS[spread.reshape(-1, count).sum(axis=1).argmax()])


def _misfit(terms: list[Array], seen: Array) -> float:
    """What least squares leaves, and never less than rounding to grey levels would."""
    design = np.array(terms)
    target = design @ seen
    weights = np.linalg.solve(design @ design.T + 1e-6 * np.eye(len(design)), target)
    return float(seen @ seen - weights @ target) + 1e-6 * len(seen)
