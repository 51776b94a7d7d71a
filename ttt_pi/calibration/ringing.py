"""How fast an arm rings, from the way that its flag swings after one small, sudden step."""

import math
from collections.abc import Sequence

import numpy as np

from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import Ringing

SLOWEST_HZ = 1.5
FASTEST_SHARE = 0.45  # of the frame rate: a faster swing would pass for a slower one
DAMPINGS = np.linspace(0.05, 0.7, 14)
FEWEST_FRAMES = 10
MOST_MISFIT = 0.05  # of the step
BAND_MARGIN = 1.08  # for the poses between and beyond those that were tried

Swing = tuple[Floats, Floats]  # the time of each frame, and how far the flag had gone, from 0 to 1


def _fitted(swing: Swing) -> tuple[float, float] | None:
    """The frequency and decay time that explain it best. None if no spring would swing so."""
    times_s, shares = swing
    if len(times_s) < FEWEST_FRAMES:
        return None
    frame_s = float(np.median(np.diff(times_s)))
    hertz = np.geomspace(SLOWEST_HZ, FASTEST_SHARE / frame_s, 80)[:, None, None, None]
    # Frames come late by a time that is not known, so the start is sought too.
    first_moved_s = times_s[np.argmax(shares > 0.5)]
    starts_s = first_moved_s - np.linspace(0, 0.2, 41)[:, None]
    phase = math.tau * hertz * np.maximum(0, times_s - starts_s)
    decay = (DAMPINGS / np.sqrt(1 - DAMPINGS**2))[:, None, None]
    expected = 1 - np.exp(-decay * phase) * (np.cos(phase) + decay * np.sin(phase))
    misfits = np.sqrt(np.mean((expected - shares) ** 2, axis=-1)).min(axis=2)
    row, column = np.unravel_index(misfits.argmin(), misfits.shape)
    found_hz = float(hertz.flat[row])
    decay_s = 1 / (math.tau * found_hz * float(decay.flat[column]))
    return (found_hz, decay_s) if misfits.min() < MOST_MISFIT else None


def ringing_of(swings: Sequence[Swing]) -> Ringing | None:
    """None unless every swing was understood."""
    found = [each for each in map(_fitted, swings) if each]
    if not found or len(found) < len(swings):
        return None
    hertz, decays_s = zip(*found, strict=True)
    band_hz = min(hertz) / BAND_MARGIN, max(hertz) * BAND_MARGIN
    return Ringing(band_hz, float(np.median(decays_s)))
