"""Whether a picture is too noisy to tell a hand from the table."""

import numpy as np

from ttt_pi.vision.hands.changes import BLACK_LEVEL
from ttt_pi.vision.hands.contrast import LEAST_TINT
from ttt_pi.vision.pyramid import Array


def is_drowned(picture: Array, clear: Array) -> bool:
    """In the dark a camera raises its gain, so the picture is noisy long before it is black.

    It is drowned once its noise is as strong as the faintest tint by which a hand is known.
    A patterned cloth looks as noisy in the `clear` picture of the same table, and so cancels out.
    """
    return bool(_noise(picture) ** 2 - _noise(clear) ** 2 > LEAST_TINT**2)


def _noise(picture: Array) -> float:
    """The usual difference of tint between pixels that lie two apart, which share no noise."""
    levels = np.log(picture[::4, ::2] + BLACK_LEVEL)
    return float(np.median(np.ptp(np.diff(levels, axis=1), axis=-1)))
