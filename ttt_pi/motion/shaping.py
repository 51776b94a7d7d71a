"""Speed profiles: how far along a stroke is, from 0 to 1, at each step of time."""

import math
from functools import cache

import numpy as np

from ttt_pi.motion.kinematics import Floats

# Well under a PWM period: the chip's clock is not ours, and the two would beat at a few hertz.
STEP_S = 0.005
SMOOTHING_S = 0.03
ASSUMED_DAMPING = 0.25
# Where the shaper's nulls sit in the band of ringing, on a logarithmic scale. Each takes time.
NULLS_IN_WIDE_BAND, NULLS_IN_NARROW_BAND = (0.07, 0.45, 0.9), (0.2, 0.75)
NARROW_BAND = 1.7  # its highest frequency over its lowest


def steps(duration_s: float) -> int:
    return max(0, round(duration_s / STEP_S))


def _box(length: int) -> Floats:
    return np.full(length, 1 / length)


def _cancelling_pair(frequency_hz: float) -> Floats:
    """Two pushes half a swing apart, sized so that the second stops what the first started."""
    slowing = math.sqrt(1 - ASSUMED_DAMPING**2)
    decay = math.exp(-ASSUMED_DAMPING * math.pi / slowing)
    pair = np.zeros(steps(1 / (2 * frequency_hz * slowing)) + 1)
    pair[0] += 1
    pair[-1] += decay
    return pair / (1 + decay)


@cache
def _kernel(ringing_hz: tuple[float, float] | None) -> Floats:
    kernel = _box(steps(SMOOTHING_S))
    if ringing_hz:
        low, high = ringing_hz
        for place in NULLS_IN_NARROW_BAND if high / low < NARROW_BAND else NULLS_IN_WIDE_BAND:
            kernel = np.convolve(kernel, _cancelling_pair(low * (high / low) ** place))
    return kernel


def profile(flat_out_s: float, ringing_hz: tuple[float, float] | None = None) -> Floats:
    """The quickest smooth stroke that is never faster than one taking `flat_out_s` throughout.

    Given a band of frequencies, the stroke also leaves an arm that rings within it at rest
    (input shaping).
    """
    kernel = _kernel(ringing_hz)
    length = max(1, math.ceil(flat_out_s / STEP_S))
    top_speed = 1 / length + 1e-12
    # The kernel spreads a stroke out, so a short one may start from a steeper ramp.
    while length > 1 and np.convolve(_box(length - 1), kernel).max() <= top_speed:
        length -= 1
    return np.cumsum(np.convolve(_box(length), kernel))
