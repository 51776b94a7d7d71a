"""How the printed reference arm looks: a few boxes and rods, which a test holds against its model.

Places on the table are complex numbers, so that multiplying by a link's direction turns them.
"""

import cmath
import math
from itertools import pairwise

from ttt_pi.sim.picture.scene import Block, Limb, Point3, Reflectance

PLASTIC: Reflectance = (0.10, 0.25, 0.55)
SERVO: Reflectance = (0.04, 0.04, 0.04)
STEEL: Reflectance = (0.3, 0.3, 0.3)
CABLE: Reflectance = (0.04, 0.08, 0.40)
CABLE_MM, LOOP_MM = 5.0, 28.0  # the loop is the cable's way round the elbow

Parts = tuple[Block | Limb, ...]


def printed_arm(
    shoulder: complex, facing: float, elbow: complex, tool: complex, tip_z_mm: float
) -> Parts:
    """`facing` is the base's direction, in radians. The flag is not among these."""
    base = cmath.rect(1, facing)
    upper, fore = ((b - a) / abs(b - a) for a, b in pairwise((shoulder, elbow, tool)))
    bend = cmath.phase(fore / upper)
    cable = [
        _at(tool + (-25 - 24j) * fore, 42),
        _at(elbow + (22 - 13j) * fore, 45),
        _at(elbow + cmath.rect(LOOP_MM, (bend - math.radians(30)) / 2) * upper, 52),
        _at(elbow + 27 * upper, 57),
    ]
    on_top = _at(elbow - 40 * upper, 69), _at(shoulder, 74)
    right = tool - 20.5j * fore
    return (
        _block(shoulder - 42 * base, shoulder + 22 * base, 54, (0, 53), PLASTIC),
        _block(shoulder - 14 * upper, elbow + 20 * upper, 32, (54, 66), PLASTIC),
        _block(elbow - 31 * upper, elbow + 11 * upper, 20, (66, 95), SERVO),
        _block(elbow - 12 * fore, tool - 57 * fore, 22, (35, 49), PLASTIC),
        _block(tool - 60 * fore, tool - 12 * fore, 21, (18, 49), PLASTIC),
        _block(right - 51 * fore, right - 27 * fore, 21, (28, 40), SERVO),
        _block(tool - 23 * fore, tool + 6 * fore, 12, (tip_z_mm + 15, tip_z_mm + 47), PLASTIC),
        Limb(_at(tool, tip_z_mm + 15), _at(tool, tip_z_mm), 20, STEEL),
        *(Limb(*ends, CABLE_MM, CABLE) for ends in (*pairwise(cable), on_top)),
    )


def additions(upper: tuple[Point3, Point3], fore: tuple[Point3, Point3], bulk_mm: float) -> Parts:
    """What a builder adds to two links: a servo on a bracket at one side, and a slack cable."""
    (start, elbow), (_, end) = ((complex(*a[:2]), complex(*b[:2])) for a, b in (upper, fore))
    aside, fore_aside = (1j * (b - a) / abs(b - a) for a, b in ((start, elbow), (elbow, end)))
    sagging = _at((start + elbow) / 2 - aside * bulk_mm, upper[1][2])
    bracket, z_mm = (elbow + end) / 2, fore[1][2]
    return (
        *(Limb(point, sagging, CABLE_MM, CABLE) for point in upper),
        _block(bracket, bracket + fore_aside * bulk_mm, 40, (z_mm - 10, z_mm + 10), SERVO),
    )


def _at(place: complex, z_mm: float) -> Point3:
    return place.real, place.imag, z_mm


def _block(
    start: complex, end: complex, width_mm: float, z_mm: tuple[float, float], colour: Reflectance
) -> Block:
    bottom_mm, top_mm = z_mm
    return Block(_at(start, top_mm), _at(end, top_mm), width_mm, top_mm - bottom_mm, colour)
