"""What this set's white pieces look like on this paper, under this lamp.

One that is sure shows the tint of a face and the side on which its shadow falls. Looking for just
that finds the others in noise that would hide an unknown circle.
"""

import cv2
import numpy as np

from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.relief import Relief, piece_terms

LIGHT_PX = (13, 13)  # what changes more slowly than this is the light
STRONGEST = 0.06  # as a log; the edge of a cast shadow counts for no more
FULL_DEPTH = 0.25


class Kin:
    def __init__(self, sure: list[Relief]) -> None:
        gram = np.sum([each.gram / each.noise[0] for each in sure], axis=0)
        moments = np.sum([each.moments / each.noise[0] for each in sure], axis=0)
        self._look = np.linalg.solve(gram, moments)  # by term and plane
        self._look[1:, 1:] = 0  # a thin shadow has no hue to speak of

    def likeness(self, circle: Relief) -> float:
        """From 0 to 1: how much of the look is there, if it explains anything."""
        found = (self._look * circle.moments / circle.noise).sum()
        share = np.clip(found / self.clarity(circle) ** 2, 0, 1)
        return float(share * min(circle.depth / FULL_DEPTH, 1))

    def clarity(self, circle: Relief) -> float:
        """By how many times its noise one of these pieces would stand out there."""
        return float(np.sqrt((self._look * (circle.gram @ self._look) / circle.noise).sum() + 1e-9))

    def matches(self, planes: Array, bare: Array, radius_px: float) -> Array:
        """For each centre, roughly how well the look fits."""
        share = cv2.blur(bare, LIGHT_PX)[..., None] + 1e-3
        paper = cv2.blur(planes * bare[..., None], LIGHT_PX) / share
        detail = np.clip(planes - paper, -STRONGEST, STRONGEST) * bare[..., None]
        reach_px = round(radius_px) + LIGHT_PX[0]
        y, x = np.mgrid[-reach_px : reach_px + 1, -reach_px : reach_px + 1]
        look = (piece_terms(x + 1j * y, radius_px) @ self._look).astype(np.float32)
        look -= cv2.blur(look, LIGHT_PX)
        energy = np.square(look).sum(axis=2)
        agreement = sum(map(_correlate, cv2.split(detail), cv2.split(look)))
        return np.asarray(agreement / np.sqrt(_correlate(bare, energy) + 0.2 * energy.sum() + 1e-9))


def _correlate(image: Array, kernel: Array) -> Array:
    return cv2.filter2D(image, -1, kernel, borderType=cv2.BORDER_CONSTANT)
