"""Turns stored scenes into batches: cropped, mirrored, and photographed afresh."""

import cv2
import numpy as np

from training.camera import photograph
from training.scene.labels import ANY, BARE, BOWL, FOREIGN, NO_DISC, STEPS_PER_PX, kinds_of
from ttt_pi.vision.pieces.network import STRIDE_PX, features

CROP_PX = 80


def batch(rng, series: list[tuple[list, int]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The network's inputs; the kinds that are right; and x, y and radius in pixels.

    Each series is its scenes, and how many of them to take.
    """
    samples = [
        sample(rng, scenes[index])
        for scenes, count in series
        for index in rng.integers(len(scenes), size=count)
    ]
    planes, kinds, lengths = (np.stack(part) for part in zip(*samples, strict=True))
    return planes, kinds, lengths


def sample(rng, scene: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    top, left = (rng.integers(side - CROP_PX + 1) for side in scene.shape[:2])
    flip_x, flip_y, swap = (1 - 2 * rng.integers(2, size=3)).tolist()
    crop = scene[top : top + CROP_PX, left : left + CROP_PX][::flip_y, ::flip_x]
    crop = crop.swapaxes(0, 1) if swap < 0 else crop
    *colours, plan = (crop[..., plane].copy() for plane in range(4))
    picture = photograph(rng, cv2.merge(colours), harsh=True)

    # A square's middle falls between pixels, so its label is that of the pixel half a pixel on.
    label, before = (crop[at::STRIDE_PX, at::STRIDE_PX] for at in (2, 1))
    kinds = np.where(kinds_of(before) == FOREIGN, FOREIGN, kinds_of(label))
    # Pencil rings and print beside a board are not marks, and a mark may stray there.
    kinds[kinds == NO_DISC] = BARE | FOREIGN | BOWL
    way = (label[..., 6:8] - 128.0) / STEPS_PER_PX * (flip_x, flip_y)
    lengths = np.dstack([way[..., ::swap] + 0.5, label[..., 8] / STEPS_PER_PX])
    if rng.random() < 0.02:  # with no board, as in calibration, nothing is foreign
        plan[:] = 0
        kinds[kinds & (BARE | FOREIGN) > 0] |= BARE | FOREIGN | BOWL
    if rng.random() < 0.08:
        _leave_the_frame(rng, picture, kinds, lengths)
    return features(picture, plan), kinds, lengths.transpose(2, 0, 1).astype(np.float32)


def _leave_the_frame(rng, *arrays: np.ndarray) -> None:
    """Past the frame's edge, rectifying repeats the last pixel."""
    turns, square = rng.integers(4), rng.integers(12, CROP_PX // STRIDE_PX)
    picture, kinds, lengths = (np.rot90(array, turns) for array in arrays)
    picture[square * STRIDE_PX :] = picture[square * STRIDE_PX]
    kinds[square:], lengths[square - 1 :] = ANY, 0
