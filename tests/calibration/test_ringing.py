"""Measuring how an arm rings, on the rig's own servo filmed at 30 frames a second."""

import math

import numpy as np
import pytest

from ttt_pi.calibration.ringing import ringing_of
from ttt_pi.sim.rig.servo import US_PER_DEGREE, Servo, ServoWear


def filmed(hertz, damping, frames_late):
    rng = np.random.default_rng(0)
    servo = Servo(ServoWear(), 300, 0.0, rng)
    servo.receive(1500 + 2 * US_PER_DEGREE)
    shares = [(servo.step(1 / 600, hertz, damping), servo.angle_deg / 2)[1] for _ in range(360)]
    seen = np.array([0] * frames_late + shares[7::20])[:18]
    return np.arange(18) / 30, seen + rng.normal(0, 0.01, 18)


@pytest.mark.parametrize("frames_late", [1, 4])
@pytest.mark.parametrize(("hertz", "damping"), [(3, 0.15), (5, 0.45), (8, 0.3), (12, 0.1)])
def test_the_band_holds_the_true_frequency_and_little_else(hertz, damping, frames_late):
    ringing = ringing_of([filmed(hertz, damping, frames_late)])
    low, high = ringing.band_hz
    assert low < hertz * math.sqrt(1 - damping**2) < high < 1.2 * low
    assert ringing.decay_s == pytest.approx(1 / (math.tau * hertz * damping), rel=0.35)


def test_nothing_is_claimed_of_a_joint_that_wanders_or_was_hardly_seen():
    times_s, shares = good = filmed(5, 0.3, 1)
    wandering = np.random.default_rng(1).uniform(0, 1.5, len(times_s))
    assert ringing_of([good, (times_s, wandering)]) is None
    assert ringing_of([good, (times_s[:5], shares[:5])]) is None
