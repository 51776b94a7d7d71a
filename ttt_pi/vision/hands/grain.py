"""Whether a picture is too noisy to tell a hand from the table."""

import numpy as np

from ttt_pi.vision.hands.changes import BLACK_LEVEL
from ttt_pi.vision.hands.reach import LEAST_TINT
from ttt_pi.vision.pyramid import Array


def is_drowned(picture: Array, clear: Array) -> bool:
    """In the dark a camera raises its gain, so the picture is grainy long before it is black.

    It is drowned once its grain is as strong as the faintest tint by which a hand is known.
    A patterned cloth is as grainy in the `clear` picture of the same table, and so cancels out.
    """
    return bool(_grain(picture) ** 2 - _grain(clear) ** 2 > LEAST_TINT**2)


def _grain(picture: Array) -> float:
    """The usual difference of tint between pixels that lie two apart, which share no noise."""
    levels = np.log(picture[::4, ::2] + BLACK_LEVEL)
    return float(np.median(np.ptp(np.diff(levels, axis=1), axis=-1)))
