"""The printed marks that calibration uses: the sheet's dots and the flag on the arm."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.reading import Frame, Pixel

Floats = NDArray[np.float64]

# The flag: a white disc with a black ring and a black centre dot.
FLAG_MM, RING_OUTER_MM, RING_INNER_MM, FLAG_DOT_MM = 28.0, 22.0, 14.0, 5.0
RING_MIDDLE_RADIUS_MM = (RING_OUTER_MM + RING_INNER_MM) / 4

INK_SHARE = 0.72  # of the neighbourhood's brightness
AROUND_FLAG_PX = 41  # that neighbourhood, when the flag is sought
SILHOUETTE_EDGE = (0.1, 0.5)  # of the way from black to paper: darker than any shadow
RAYS, SAMPLES_PER_EDGE = 64, 17
WAYS = np.exp(1j * np.linspace(0, math.tau, RAYS, endpoint=False))
# How a radius varies from ray to ray: off centre, and round an ellipse (as one over its square).
OFF_CENTRE = np.column_stack([WAYS.real, WAYS.imag])
ELLIPSE = np.column_stack([np.ones(RAYS), (WAYS**2).real, (WAYS**2).imag])
EDGE_WINDOW_MM = 1.9
LEAST_DOT_PX = 12  # in area. A smaller dot's ring could not be fitted
MOST_RING_ROUGHNESS = 0.015  # of its radius; more means that something covers it


@dataclass(frozen=True)
class Flag:
    centre_px: Pixel
    radius_px: float  # of the ring's middle, which blur and exposure leave where it is


def find_flag(frame: Frame) -> Flag | None:
    grey = _grey(frame)
    contours, tree = cv2.findContours(
        _ink(grey, AROUND_FLAG_PX), cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE
    )
    parents = tree.reshape(-1, 4)[:, 3] if contours else np.array([], dtype=int)
    for dot, hole in enumerate(parents):
        if hole < 0 or parents[hole] < 0:
            continue
        (dot_px, dot_radius), (hole_px, hole_radius) = (
            cv2.minEnclosingCircle(contours[index]) for index in (dot, hole)
        )
        is_bullseye = (
            hole_radius > 6
            and len(contours[hole]) > 4  # as fitting an ellipse needs
            and math.dist(dot_px, hole_px) < 0.15 * hole_radius
            # Against a dark table, only the very middle of the dot may count as ink.
            and dot_radius / hole_radius < 1.5 * FLAG_DOT_MM / RING_INNER_MM
        )
        if is_bullseye and (flag := _fit_ring(grey, contours[hole])):
            return flag
    return None


def find_cut_flag(frame: Frame) -> Flag | None:
    """Roughly, where the picture's edge cuts the flag but not its dot.

    A flag looks the same upside down, so the half that shows stands in for the rest.
    """
    _, _, boxes, centres = cv2.connectedComponentsWithStats(_ink(_grey(frame), AROUND_FLAG_PX))
    size_px = frame.shape[1::-1]
    for (_, _, width, height, area), centre in zip(boxes[1:], centres[1:], strict=True):
        half = math.ceil(max(width, height) * FLAG_MM / FLAG_DOT_MM)
        is_cut = min(*centre, *(size_px - centre)) < half / 2
        if not (is_cut and area > LEAST_DOT_PX and _is_round(width, height, area)):
            continue
        patch = cv2.getRectSubPix(frame, (2 * half + 1,) * 2, centre.tolist())
        places = centre + np.stack(np.meshgrid(*[np.arange(-half, half + 1)] * 2), axis=-1)
        shows = np.all((places >= 0) & (places <= np.subtract(size_px, 1)), axis=-1, keepdims=True)
        if flag := find_flag(np.where(shows, patch, patch[::-1, ::-1])):
            x, y = centre - half + flag.centre_px
            return Flag((x, y), flag.radius_px)
    return None


def find_dots(frame: Frame, diameter_px: float) -> Floats:
    """The centres of round dark marks of about that size, as N × 2 pixels."""
    grey = _grey(frame)
    ink = _ink(grey, round(4 * diameter_px))
    _, _, boxes, centres = cv2.connectedComponentsWithStats(ink)
    found = []
    for (_, _, width, height, area), centre in zip(boxes[1:], centres[1:], strict=True):
        is_that_size = 0.6 < math.sqrt(4 * area / math.pi) / diameter_px < 1.5
        if is_that_size and _is_round(width, height, area):
            found.append(_centre_of_ink(grey, centre, diameter_px))
    return np.array(found).reshape(-1, 2)


def centre_of_silhouette(frame: Frame, near_px: Pixel, radius_px: float) -> Floats:
    """Of a black piece on white paper, wall and all: so of the point halfway up its axis."""
    half = math.ceil(1.6 * radius_px)
    patch = cv2.getRectSubPix(_grey(frame), (2 * half + 1,) * 2, near_px)
    offsets = np.stack(np.meshgrid(*[np.arange(-half, half + 1)] * 2), axis=-1)
    radii = np.linalg.norm(offsets, axis=-1) / radius_px
    black, paper = np.median(patch[radii < 0.6]), np.median(patch[(radii > 1.3) & (radii < 1.6)])
    cover = np.interp((patch - black) / max(paper - black, 1), SILHOUETTE_EDGE, (1, 0))
    cover = np.where(radii < 0.7, 1, cover * (radii < 1.4))  # glare must not hollow it out
    return np.asarray(near_px + np.tensordot(cover, offsets, 2) / cover.sum())


def _is_round(width: int, height: int, area: int) -> bool:
    return bool(area > 0.6 * width * height and 0.7 < width / height < 1.4)


def _grey(frame: Frame) -> NDArray[np.float32]:
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), dtype=np.float32)


def _ink(grey: NDArray[np.float32], neighbourhood_px: int) -> NDArray[np.uint8]:
    around = cv2.blur(grey, (neighbourhood_px | 1,) * 2)
    return np.asarray(grey < INK_SHARE * around, dtype=np.uint8)


def _centre_of_ink(grey: NDArray[np.float32], near_px: Floats, diameter_px: float) -> Floats:
    half = math.ceil(0.9 * diameter_px)
    patch = cv2.getRectSubPix(grey, (2 * half + 1,) * 2, (float(near_px[0]), float(near_px[1])))
    ink = np.maximum(0, 0.85 * np.median(patch) - patch)
    offsets = np.arange(-half, half + 1)
    shift = np.array([ink.sum(axis=0) @ offsets, ink.sum(axis=1) @ offsets]) / max(ink.sum(), 1e-6)
    return np.asarray(near_px + shift)


def _fit_ring(grey: NDArray[np.float32], hole: Array) -> Flag | None:
    """Finds both edges of the ring along rays, and fits an ellipse to the points between them.

    A tilted camera sees a far flag from well aside, so the search follows the hole's own shape.
    """
    (x, y), (width, length), angle_deg = cv2.fitEllipse(hole)
    along = WAYS * np.exp(-1j * math.radians(angle_deg))
    ellipse = (
        RING_MIDDLE_RADIUS_MM / RING_INNER_MM / np.hypot(along.real / width, along.imag / length)
    )
    centre = complex(x, y)
    for _ in range(3):
        inner = _edge_radii_px(grey, centre, ellipse, RING_INNER_MM / 2, -1)
        outer = _edge_radii_px(grey, centre, ellipse, RING_OUTER_MM / 2, 1)
        radii = (inner + outer) / 2
        shift = radii @ OFF_CENTRE * 2 / RAYS
        centre, radii = centre + complex(*shift), radii - OFF_CENTRE @ shift
        flatness = ELLIPSE @ np.linalg.lstsq(ELLIPSE, radii**-2, rcond=None)[0]
        if flatness.min() <= 0:
            return None
        ellipse = flatness**-0.5
    is_smooth = np.std(radii - ellipse) < MOST_RING_ROUGHNESS * radii.mean()
    radius_px = math.sqrt(np.mean(radii**2))  # of a circle with the same area
    return Flag((centre.real, centre.imag), radius_px) if is_smooth else None


def _edge_radii_px(
    grey: NDArray[np.float32], centre: complex, middle_px: Floats, radius_mm: float, brightens: int
) -> Floats:
    """`middle_px` is how far along each ray the middle of the ring is expected."""
    radii_mm = radius_mm + np.linspace(-1, 1, SAMPLES_PER_EDGE) * EDGE_WINDOW_MM
    radii = np.outer(middle_px, radii_mm / RING_MIDDLE_RADIUS_MM)
    points = (centre + WAYS[:, None] * radii).astype(np.complex64)
    along = cv2.remap(grey, points.real, points.imag, cv2.INTER_LINEAR)
    steepness = np.maximum(0, brightens * np.diff(along, axis=1)) ** 2 + 1e-9
    return np.asarray(np.average((radii[:, 1:] + radii[:, :-1]) / 2, axis=1, weights=steepness))
