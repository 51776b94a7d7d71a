"""The camera's mapping to the table: a pinhole with radial distortion."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ttt_pi.hardware.camera import FRAME_SIZE_PX
from ttt_pi.motion.kinematics import Floats

LOOKING_DOWN = np.diag([1.0, -1.0, -1.0])  # the table's y runs up the picture, a pixel's down


@dataclass(frozen=True)
class CameraModel:
    position_mm: tuple[float, float, float]
    focal_px: float
    lean_deg: tuple[float, float, float] = (0.0, 0.0, 0.0)  # a rotation vector from straight down
    centre_px: tuple[float, float] = ((FRAME_SIZE_PX[0] - 1) / 2, (FRAME_SIZE_PX[1] - 1) / 2)
    distortion: tuple[float, float] = (0.0, 0.0)

    @classmethod
    def as_drawn(cls, height_mm: float, field_of_view_deg: float) -> "CameraModel":
        focal_px = FRAME_SIZE_PX[0] / 2 / math.tan(math.radians(field_of_view_deg / 2))
        return cls((0.0, 0.0, height_mm), focal_px)

    def posed_by(self, points_mm: Floats, pixels: Floats) -> "CameraModel":
        """The same lens, placed so that it sees those points of the table at those pixels."""
        (x, y), focal = self.centre_px, self.focal_px
        matrix = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
        on_table = np.pad(points_mm, ((0, 0), (0, 1)))
        _, vector, shift = cv2.solvePnP(on_table, np.ascontiguousarray(pixels), matrix, np.zeros(4))
        rotation = np.asarray(cv2.Rodrigues(vector)[0], dtype=float)
        return self._placed(rotation, -rotation.T @ shift.ravel())

    def half_turned(self) -> "CameraModel":
        """The same camera, had the table's axes been taken the other way round."""
        half_turn = np.diag([-1.0, -1.0, 1.0])
        return self._placed(self._rotation @ half_turn, half_turn @ self.position_mm)

    @property
    def roll(self) -> float:
        """How far the table is turned in the picture, in radians anticlockwise."""
        return math.atan2(-self._rotation[1, 0], self._rotation[0, 0])

    @property
    def quarter_turns(self) -> int:
        """At 0 the arm is at the top of the picture."""
        return round(self.roll / (math.pi / 2)) % 4

    def to_pixels(self, points_mm: ArrayLike) -> Floats:
        """Points end in x, y, z; pixels in x, y."""
        seen = np.subtract(points_mm, self.position_mm) @ self._rotation.T
        flat = seen[..., :2] / seen[..., 2:]
        return np.asarray(flat * self._stretch(flat) * self.focal_px + self.centre_px)

    def shows(self, point_mm: ArrayLike, radius_mm: float) -> bool:
        """Whether a level circle there is wholly in the picture."""
        at_px, radius_px = self.to_pixels(point_mm), self.radius_px(point_mm, radius_mm)
        return bool(min(*at_px, *(FRAME_SIZE_PX - at_px)) >= radius_px)

    def to_table(self, pixels: ArrayLike, height_mm: float) -> Floats:
        """The x and y of things at a known height, so with their parallax taken out."""
        rays = self._rays(pixels)
        along = (height_mm - self.position_mm[2]) / rays[..., 2:]
        return np.asarray(self.position_mm[:2] + along * rays[..., :2])

    def radius_px(
        self, centres_mm: ArrayLike, radius_mm: float, slopes: ArrayLike = (0.0, 0.0)
    ) -> Floats:
        """How large circles look: the radius of a circle with the same area.

        `slopes` are how far they rise for a millimetre along x, and along y.
        """
        rises = np.asarray(slopes)
        steps = (np.eye(3)[axis] + rises[..., axis, None] * np.eye(3)[2] for axis in (0, 1))
        across, up = (
            self.to_pixels(np.add(centres_mm, step * radius_mm))
            - self.to_pixels(np.subtract(centres_mm, step * radius_mm))
            for step in steps
        )
        area = abs(across[..., 0] * up[..., 1] - across[..., 1] * up[..., 0])
        return np.asarray(np.sqrt(area / np.sqrt(1 + np.sum(rises**2, axis=-1))) / 2)

    def locate(self, centre_px: ArrayLike, radius_px: float, radius_mm: float) -> Floats:
        """Where a level circle is in space, with its height judged from its size."""
        on_table = np.append(self.to_table(centre_px, 0.0), 0.0)
        share = float(self.radius_px(on_table, radius_mm)) / radius_px
        return np.asarray(self.position_mm + share * (on_table - self.position_mm))

    def _placed(self, rotation: Floats, position_mm: Floats) -> "CameraModel":
        x, y, z = position_mm.tolist()
        a, b, c = np.degrees(cv2.Rodrigues(rotation @ LOOKING_DOWN)[0]).ravel().tolist()
        return replace(self, position_mm=(x, y, z), lean_deg=(a, b, c))

    def _rays(self, pixels: ArrayLike) -> Floats:
        bent = np.subtract(pixels, self.centre_px) / self.focal_px
        flat = bent
        for _ in range(10):
            flat = bent / self._stretch(flat)
        return np.asarray(np.concatenate([flat, np.ones_like(flat[..., :1])], -1) @ self._rotation)

    def _stretch(self, flat: Floats) -> Floats:
        squared = np.sum(flat**2, axis=-1, keepdims=True)
        return np.asarray(1 + squared * (self.distortion[0] + squared * self.distortion[1]))

    @cached_property
    def _rotation(self) -> Floats:
        return np.asarray(cv2.Rodrigues(np.radians(self.lean_deg))[0] @ LOOKING_DOWN, dtype=float)
