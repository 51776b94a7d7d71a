"""What comes off the printer: the calibration sheet, the flag and the mat."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ttt_pi.sim.picture.scene import Point2, Point3, Print, Scene, Sheet

PAPER, INK = (0.85, 0.85, 0.85), (0.05, 0.05, 0.05)
MAT_TINT, MAT_RING = (0.49, 0.38, 0.29), (0.60, 0.51, 0.43)
FLAG_RINGS = ((28.0, PAPER), (22.0, INK), (14.0, PAPER), (5.0, INK))  # diameters
DOT_MM = 4.0
DOTS_MM = [complex(32 * column - 112, 32 * row - 80) for row in range(6) for column in range(8)]
JOIN_ERROR_MM, JOIN_ERROR_DEG = 0.5, 0.1  # the most that a page is out, along each axis

A4_SHEET = Scene(
    sheet=Sheet((0.0, 0.0), (297.0, 210.0)),
    prints=tuple(Print((dot.real, dot.imag, 0.0), DOT_MM, INK) for dot in DOTS_MM),
)


def joined_sheet(rng: np.random.Generator | None) -> Scene:
    """Twice the size, from four pages. With no `rng` they are joined perfectly."""
    prints = []
    for page in product((False, True), repeat=2):
        x, y, turn = rng.uniform(-1, 1, 3) if rng else (0, 0, 0)
        for dot in DOTS_MM:
            if (dot.real > 0, dot.imag > 0) == page:
                at = 2 * dot * cmath.rect(1, math.radians(turn * JOIN_ERROR_DEG))
                at += complex(x, y) * JOIN_ERROR_MM
                prints.append(Print((at.real, at.imag, 0.0), 2 * DOT_MM, INK))
    return Scene(sheet=Sheet((0.0, 0.0), (520.0, 380.0)), prints=tuple(prints))


def printed_at(sheet: Scene, scale: float) -> Scene:
    """As a printer that fits the drawing to its page would make it."""
    prints = tuple(
        Print((x * scale, y * scale, z), dot.diameter_mm * scale, dot.colour)
        for dot in sheet.prints
        for x, y, z in [dot.centre_mm]
    )
    return replace(sheet, prints=prints)


def flag_at(centre_mm: Point3, scale: float, slope: complex = 0j) -> tuple[Print, ...]:
    tilt = slope.real, slope.imag
    return tuple(Print(centre_mm, mm * scale, colour, slope=tilt) for mm, colour in FLAG_RINGS)


def mat_under(columns_mm: Sequence[Sequence[Point2]], diameter_mm: float) -> Scene:
    """A page with a tinted strip for each column of spares, and a ring at each place."""
    around_mm = diameter_mm + 8
    strips = tuple(
        Sheet((x, 0.0), (around_mm, 2 * top + around_mm), colour=MAT_TINT)
        for (x, top), *_ in columns_mm
    )
    rings = tuple(
        Print((x, y, 0.0), diameter_mm + 0.3, MAT_RING, diameter_mm - 0.3)
        for column in columns_mm
        for x, y in column
    )
    return Scene(sheet=A4_SHEET.sheet, trays=strips, prints=rings)
