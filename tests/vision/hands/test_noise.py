"""Noise is told from a table's own pattern."""

import numpy as np
import pytest

from ttt_pi.vision.hands.noise import is_drowned

RNG = np.random.default_rng(0)
PLAIN = np.full((120, 160, 3), (90, 120, 70), np.float32)
PATTERNED = RNG.uniform(60, 200, PLAIN.shape).astype(np.float32)


def seen(table, light, noise):
    return (light * table + RNG.normal(0, noise, table.shape)).clip(0, 255).astype(np.float32)


@pytest.mark.parametrize("noise", [2, 4])
def test_a_dark_room_at_full_gain_is_drowned(noise):
    assert is_drowned(seen(PLAIN, 0.3, noise), seen(PLAIN, 1, 1))


@pytest.mark.parametrize("table", [PLAIN, PATTERNED])
def test_a_pattern_or_a_dimmer_lamp_is_not(table):
    assert not is_drowned(seen(table, 0.6, 1.5), seen(table, 1, 1))
