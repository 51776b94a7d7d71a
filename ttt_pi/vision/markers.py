"""The printed marks that calibration uses: the sheet's dots and the flag on the arm."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ttt_pi.vision.reading import Frame, Pixel

Floats = NDArray[np.float64]

# The flag: a white disc with a black ring and a black centre dot.
FLAG_MM, RING_OUTER_MM, RING_INNER_MM, FLAG_DOT_MM = 28.0, 22.0, 14.0, 5.0
RING_MIDDLE_RADIUS_MM = (RING_OUTER_MM + RING_INNER_MM) / 4

INK_SHARE = 0.72  # of the neighbourhood's brightness
SILHOUETTE_EDGE = (0.1, 0.5)  # of the way from black to paper: darker than any shadow
RAYS, SAMPLES_PER_EDGE = 64, 17
EDGE_WINDOW_MM = 1.9
MOST_RING_ROUGHNESS = 0.015  # of its radius; more means that something covers it


@dataclass(frozen=True)
class Flag:
    centre_px: Pixel
    radius_px: float  # of the ring's middle, which blur and exposure leave where it is


def find_flag(frame: Frame) -> Flag | None:
    grey = _grey(frame)
    contours, tree = cv2.findContours(_ink(grey, 41), cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    parents = tree.reshape(-1, 4)[:, 3] if contours else np.array([], dtype=int)
    for dot, hole in enumerate(parents):
        if hole < 0 or parents[hole] < 0:
            continue
        (dot_px, dot_radius), (hole_px, hole_radius) = (
            cv2.minEnclosingCircle(contours[index]) for index in (dot, hole)
        )
        is_bullseye = (
            hole_radius > 6
            and math.dist(dot_px, hole_px) < 0.15 * hole_radius
            and 0.5 < dot_radius / hole_radius * RING_INNER_MM / FLAG_DOT_MM < 1.5
        )
        radius_px = hole_radius * RING_MIDDLE_RADIUS_MM / (RING_INNER_MM / 2)
        if is_bullseye and (flag := _fit_ring(grey, Flag((hole_px[0], hole_px[1]), radius_px))):
            return flag
    return None


def find_dots(frame: Frame, diameter_px: float) -> Floats:
    """The centres of round dark marks of about that size, as N × 2 pixels."""
    grey = _grey(frame)
    ink = _ink(grey, round(4 * diameter_px))
    _, _, boxes, centres = cv2.connectedComponentsWithStats(ink)
    found = []
    for (_, _, width, height, area), centre in zip(boxes[1:], centres[1:], strict=True):
        is_round = area > 0.6 * width * height and 0.7 < width / height < 1.4
        if is_round and 0.6 < math.sqrt(4 * area / math.pi) / diameter_px < 1.5:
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


def _fit_ring(grey: NDArray[np.float32], flag: Flag) -> Flag | None:
    """Finds both edges of the ring along rays, and fits an ellipse to the points between them."""
    angles = np.linspace(0, math.tau, RAYS, endpoint=False)
    waves = [wave(order * angles) for order in (1, 2) for wave in (np.cos, np.sin)]
    terms = np.column_stack([np.ones(RAYS), *waves])
    for _ in range(3):
        inner = _edge_radii_px(grey, flag, angles, RING_INNER_MM / 2, -1)
        outer = _edge_radii_px(grey, flag, angles, RING_OUTER_MM / 2, 1)
        radii = (inner + outer) / 2
        fit = np.linalg.lstsq(terms, radii, rcond=None)[0]
        flag = Flag((flag.centre_px[0] + fit[1], flag.centre_px[1] + fit[2]), float(fit[0]))
    is_smooth = np.std(radii - terms @ fit) < MOST_RING_ROUGHNESS * flag.radius_px
    return flag if is_smooth else None


def _edge_radii_px(
    grey: NDArray[np.float32], flag: Flag, angles: Floats, radius_mm: float, brightens: int
) -> Floats:
    px_per_mm = flag.radius_px / RING_MIDDLE_RADIUS_MM
    radii = (radius_mm + np.linspace(-1, 1, SAMPLES_PER_EDGE) * EDGE_WINDOW_MM) * px_per_mm
    xs = flag.centre_px[0] + np.outer(np.cos(angles), radii)
    ys = flag.centre_px[1] + np.outer(np.sin(angles), radii)
    along = cv2.remap(grey, xs.astype("f4"), ys.astype("f4"), cv2.INTER_LINEAR)
    steepness = np.maximum(0, brightens * np.diff(along, axis=1)) ** 2 + 1e-9
    return np.asarray(steepness @ ((radii[1:] + radii[:-1]) / 2) / steepness.sum(axis=1))
