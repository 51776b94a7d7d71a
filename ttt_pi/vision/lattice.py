"""Where a board lies in a frame: a homography, then the lens's radial distortion.

Board coordinates are in cells: (0, 0) is the top-left corner, u runs right and v runs down.
They carry on past the board, across the table.
"""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from ttt_pi.grid import Grid
from ttt_pi.vision.pyramid import Array, Pyramid, level_for, to_level

# The fourth-order term, tied to the second so that the model never folds back on itself.
UNFOLDING = 0.6
# Lenses, in half diagonals. They only tell which side of a piece shows its wall.
FOCAL_LENGTHS = np.geomspace(0.7, 2.8, 41)
USUAL_FOCAL_LENGTH, FOCAL_SPREAD = 1.4, 0.35
IDENTITY = np.eye(3)
SQUARENESS = 0.01  # how far a drawn cell is from square


def transform(matrix: Array, points: Array) -> Array:
    flat = points.astype(float, copy=False).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(flat, matrix).reshape(points.shape)


@dataclass(frozen=True, eq=False)
class Lattice:
    grid: Grid
    size_px: tuple[int, int]
    homography: Array  # to the undistorted picture, in half diagonals from its centre
    barrel: float = 0.0  # below zero for a wide lens

    @classmethod
    def from_pixels(cls, grid: Grid, size_px: tuple[int, int], to_pixels: Array) -> "Lattice":
        return cls(grid, size_px, _inverse(_camera_matrix(size_px)) @ to_pixels)

    @cached_property
    def extent(self) -> Array:
        return np.array([self.grid.columns, self.grid.rows], dtype=float)

    @cached_property
    def pitch_px(self) -> float:
        across, down = self._axes_px
        return math.sqrt(abs(across[0] * down[1] - across[1] * down[0]))

    @property
    def angle_deg(self) -> float:
        """The mean turn of the rows and the columns, anticlockwise."""
        across, down = (complex(*axis) for axis in self._axes_px.tolist())
        return -math.degrees(cmath.phase(across / abs(across) - 1j * down / abs(down)))

    @cached_property
    def _axes_px(self) -> Array:
        steps = np.array([(0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.5)])
        ends = self.to_pixels(self.extent / 2 + steps)
        return np.asarray(ends[:2] - ends[2:])

    def outline(self, margin: float = 0.0) -> Array:
        low, right, bottom = -margin, self.grid.columns + margin, self.grid.rows + margin
        return np.array([(low, low), (right, low), (right, bottom), (low, bottom)], dtype=float)

    def cell_centres(self) -> Array:
        return _cell_centres(self.grid).copy()

    def to_pixels(self, points: Array) -> Array:
        ideal = transform(self.homography, points)
        at = ideal.view(complex)  # x + iy, and the same memory
        bend = self.barrel * np.square(np.abs(at))
        width, height = self.size_px
        at *= (1 + bend * (1 + UNFOLDING * bend)) * (math.hypot(width, height) / 2)
        at += complex(width - 1, height - 1) / 2
        return ideal

    def to_board(self, points_px: Array) -> Array:
        bent = ideal = transform(_inverse(_camera_matrix(self.size_px)), points_px)
        for _ in range(8):
            bend = self.barrel * (ideal**2).sum(axis=-1, keepdims=True)
            ideal = bent / (1 + bend + UNFOLDING * bend * bend)
        return transform(_inverse(self.homography), ideal)

    def is_plausible(self) -> bool:
        """Whether a camera could see a square-celled board like this."""
        depths = (self.outline(0.5) @ self.homography[2, :2] + self.homography[2, 2]).tolist()
        if not np.isfinite(self.homography).all() or min(depths) * max(depths) <= 0:
            return False
        # The axes are a turn plus a mirroring, whose sum and difference are the two stretches.
        (a, b), (c, d) = self._axes_px.tolist()
        turn, mirror = math.hypot(a + d, b - c) / 2, math.hypot(a - d, b + c) / 2
        evenness = min(map(abs, depths)) / max(map(abs, depths))
        return turn - mirror > max(0.5 * (turn + mirror), 6) and evenness > 0.35

    def turned(self, angle_deg: float) -> "Lattice":
        """The lattice turned anticlockwise about its centre."""
        centre = tuple(self.extent / 2)
        turn = np.vstack([cv2.getRotationMatrix2D(centre, angle_deg, 1.0), (0, 0, 1)])
        return replace(self, homography=self.homography @ turn)

    def shifted(self, columns: float, rows: float) -> "Lattice":
        shift = np.array([(1, 0, columns), (0, 1, rows), (0, 0, 1)])
        return replace(self, homography=self.homography @ shift)

    def numbered_nearest(self, angle_deg: float) -> "Lattice":
        """The same lines, with the cells numbered so that the turn is nearest to this."""
        step_deg = 90 if self.grid.rows == self.grid.columns else 180
        steps = round((angle_deg - self.angle_deg) / step_deg)
        return self.turned(steps * step_deg) if steps else self

    def upright(self) -> "Lattice":
        """The same lines, numbered so that the top row is the one nearest the picture's top."""
        step_deg = 90 if self.grid.rows == self.grid.columns else 180
        y = self.to_pixels(self.cell_centres())[:, 1].reshape(self.grid.rows, self.grid.columns)
        tops = (y[0], y[:, 0], y[-1], y[:, -1])  # the top row at each quarter turn
        turn_deg = min(range(0, 360, step_deg), key=lambda turn_deg: tops[turn_deg // 90].mean())
        return self.turned(turn_deg) if turn_deg else self

    def lean(self, points: Array) -> Array:
        """How far the foot of something one cell tall appears from its top, at these points."""
        return np.asarray((self._eye[:2] - points) / abs(self._eye[2]))

    @cached_property
    def _eye(self) -> Array:
        """The camera's position over the board, in cells."""
        across, down, origin = (np.diag([1, 1, self._focal_length()]) @ self.homography).T
        up = np.cross(across, down) / math.sqrt(math.hypot(*across) * math.hypot(*down))
        return np.asarray(np.linalg.solve(np.column_stack([across, down, up]), -origin))

    def _focal_length(self) -> float:
        """The one that makes the cells square. Only a tilted board tells it, and only roughly."""
        axes = self.homography[:, 0] + 1j * self.homography[:, 1]
        flat, deep = axes[:2], axes[2] * FOCAL_LENGTHS
        unsquare = np.abs((flat**2).sum() + deep**2) / ((abs(flat) ** 2).sum() + abs(deep) ** 2)
        unusual = np.log(FOCAL_LENGTHS / USUAL_FOCAL_LENGTH) / FOCAL_SPREAD
        return float(FOCAL_LENGTHS[((unsquare / SQUARENESS) ** 2 + unusual**2).argmin()])

    def rectify(self, pyramid: Pyramid, low: Array, high: Array, cell_px: int) -> Array:
        """The table from above, between two corners. Pixel i is at low + (i + ½) / cell_px."""
        level = level_for(self.pitch_px / cell_px)
        step = 1 / cell_px
        to_board = np.array([(step, 0, low[0] + step / 2), (0, step, low[1] + step / 2), (0, 0, 1)])
        width, height = (round(side * cell_px) for side in (high - low).tolist())
        points, _ = cv2.initUndistortRectifyMap(
            _camera_matrix(self.size_px, level),
            np.array([self.barrel, UNFOLDING * self.barrel**2, 0, 0]),
            _inverse(self.homography @ to_board),
            IDENTITY,
            (width, height),
            cv2.CV_32FC2,
        )
        return pyramid.remap(level, points)


@lru_cache(maxsize=32)
def _cell_centres(grid: Grid) -> Array:
    rows, columns = np.divmod(np.arange(grid.cell_count), grid.columns)
    return np.asarray(np.column_stack([columns, rows]) + 0.5)


def _inverse(matrix: Array) -> Array:
    """numpy's costs several times more to call."""
    return cv2.invert(matrix)[1]


@lru_cache(maxsize=32)
def _camera_matrix(size_px: tuple[int, int], level: int = 0) -> Array:
    x, y = to_level((np.array(size_px) - 1) / 2, level)
    scale = math.hypot(*size_px) / 2 / 2**level
    return np.array([(scale, 0, x), (0, scale, y), (0, 0, 1)])
