"""Joint values to tool position and back, for each family of arm.

The arm's own frame has its origin on the table under the first joint, x towards the board,
y to the left and z up. Joint values are degrees, except a lift's or a gantry's, which are
millimetres.
"""

import cmath
import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt_pi.errors import UnreachableError
from ttt_pi.words import Message

Floats = NDArray[np.float64]

BRIDGE_BEHIND_MM, BRIDGE_OVERHANG_MM = 60.0, 50.0  # of a gantry, roughly
LONGEST_SPAN_SHARE = 0.985  # of two equal links, which leaves the elbow bent by 20°
MOST_LEAN_DEG = 7.0  # of a tool, which comes down more upright than it travels


def _two_link_angles(x: float, y: float, first_mm: float, second_mm: float) -> tuple[float, float]:
    """The bearing of (x, y) less the first link's, and the bend between the links, in degrees."""
    span_mm = math.hypot(x, y)
    shortest_mm, longest_mm = abs(first_mm - second_mm), first_mm + second_mm
    if not shortest_mm < span_mm <= longest_mm:
        raise UnreachableError(
            Message("arm.past_span", span=span_mm, shortest=shortest_mm, longest=longest_mm)
        )
    cosine = (span_mm**2 - first_mm**2 - second_mm**2) / (2 * first_mm * second_mm)
    bend = math.acos(min(1.0, cosine))
    lag = math.atan2(second_mm * math.sin(bend), first_mm + second_mm * math.cos(bend))
    return math.degrees(lag), math.degrees(bend)


def _bearing_deg(x: float, y: float) -> float:
    return math.degrees(math.atan2(y, x))


def _on_turntable(base: ArrayLike, reach_mm: ArrayLike, height_mm: ArrayLike) -> Floats:
    parts = np.cos(base) * reach_mm, np.sin(base) * reach_mm, height_mm, base
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def _points(*points: tuple[ArrayLike, ArrayLike, ArrayLike]) -> Floats:
    """A row for each point. Any coordinate may be an array, with one value for each pose."""
    flat = np.stack(np.broadcast_arrays(*(value for point in points for value in point)), axis=-1)
    return flat.reshape(*flat.shape[:-1], len(points), 3).astype(float)


def _upright_chain(
    base_deg: Floats, height_mm: float, links_mm: tuple[float, ...], slopes_deg: Floats
) -> Floats:
    slopes = np.insert(np.radians(slopes_deg), 0, 0, axis=-1)
    reach_mm = np.cumsum(np.cos(slopes) * (0, *links_mm), axis=-1)
    heights_mm = height_mm + np.cumsum(np.sin(slopes) * (0, *links_mm), axis=-1)
    return _on_turntable(np.radians(base_deg)[..., None], reach_mm, heights_mm)[..., :3]


@dataclass(frozen=True)
class Scara:
    """Two flat links and a lift. Joints: shoulder, elbow (bent to the left), lift."""

    has_pivot: ClassVar = True
    links_mm: tuple[float, ...]  # upper arm, forearm
    # The heights that the arm passes through at its elbow, from the upper arm to the forearm.
    levels_mm: tuple[float, ...] = (40.0,)

    def forward(self, values: Floats) -> Floats:
        """The tool's x, y, z and heading in radians, along the last axis."""
        upper_mm, fore_mm = self.links_mm
        shoulder = np.radians(values[..., 0])
        heading = shoulder + np.radians(values[..., 1])
        x = upper_mm * np.cos(shoulder) + fore_mm * np.cos(heading)
        y = upper_mm * np.sin(shoulder) + fore_mm * np.sin(heading)
        return np.stack([x, y, values[..., 2], heading], axis=-1)

    def skeleton(self, values: Floats) -> Floats:
        """The points from the base to the tool's tip, for one pose or a stack of them."""
        shoulder, upper_mm = np.radians(values[..., 0]), self.links_mm[0]
        elbow = upper_mm * np.cos(shoulder), upper_mm * np.sin(shoulder)
        x, y, z, _ = np.moveaxis(self.forward(values), -1, 0)
        return _points(
            (0, 0, self.levels_mm[0]),
            *((*elbow, level_mm) for level_mm in self.levels_mm),
            (x, y, self.levels_mm[-1]),
            (x, y, z),
        )

    def inverse(self, x: float, y: float, z: float) -> Floats:
        lag_deg, bend_deg = _two_link_angles(x, y, *self.links_mm)
        return np.array([_bearing_deg(x, y) - lag_deg, bend_deg, z])


@dataclass(frozen=True)
class Parallelogram:
    """A rotating base whose linkage keeps the tool level.

    Joints: base, shoulder, elbow. Both link angles are measured from the horizontal.
    """

    has_pivot: ClassVar = True
    links_mm: tuple[float, ...]  # upper arm, forearm, the tool's reach beyond the wrist
    shoulder_height_mm: float
    tool_drop_mm: float

    def forward(self, values: Floats) -> Floats:
        upper_mm, fore_mm, tool_mm = self.links_mm
        base, upper, fore = np.moveaxis(np.radians(values), -1, 0)
        reach_mm = upper_mm * np.cos(upper) + fore_mm * np.cos(fore) + tool_mm
        rise_mm = upper_mm * np.sin(upper) + fore_mm * np.sin(fore)
        return _on_turntable(base, reach_mm, self.shoulder_height_mm + rise_mm - self.tool_drop_mm)

    def skeleton(self, values: Floats) -> Floats:
        links_mm = (*self.links_mm, self.tool_drop_mm)
        slopes_deg = np.insert(values[..., 1:].astype(float), [2, 2], [0, -90], axis=-1)
        return _upright_chain(values[..., 0], self.shoulder_height_mm, links_mm, slopes_deg)

    def inverse(self, x: float, y: float, z: float) -> Floats:
        upper_mm, fore_mm, tool_mm = self.links_mm
        wrist = math.hypot(x, y) - tool_mm, z + self.tool_drop_mm - self.shoulder_height_mm
        lag_deg, bend_deg = _two_link_angles(*wrist, upper_mm, fore_mm)
        upper_deg = _bearing_deg(*wrist) + lag_deg
        return np.array([_bearing_deg(x, y), upper_deg, upper_deg - bend_deg])


@dataclass(frozen=True)
class FourJoint:
    """A rotating base and three links, the last held pointing down, or nearly.

    Joints: base, shoulder, elbow, wrist. Each link's angle is measured from the one before.
    """

    has_pivot: ClassVar = True
    links_mm: tuple[float, ...]  # upper arm, forearm, tool
    shoulder_height_mm: float

    def forward(self, values: Floats) -> Floats:
        slopes = np.cumsum(np.radians(values[..., 1:]), axis=-1)
        links_mm = np.array(self.links_mm)
        height_mm = self.shoulder_height_mm + np.sin(slopes) @ links_mm
        return _on_turntable(np.radians(values[..., 0]), np.cos(slopes) @ links_mm, height_mm)

    def skeleton(self, values: Floats) -> Floats:
        return _upright_chain(
            values[..., 0], self.shoulder_height_mm, self.links_mm, np.cumsum(values[..., 1:], -1)
        )

    def inverse(self, x: float, y: float, z: float) -> Floats:
        upper_mm, fore_mm, tool_mm = self.links_mm
        tip = complex(math.hypot(x, y), z - self.shoulder_height_mm)
        lean_deg = self._lean_deg(tip)
        wrist = tip + cmath.rect(tool_mm, math.radians(90 + lean_deg))
        lag_deg, bend_deg = _two_link_angles(wrist.real, wrist.imag, upper_mm, fore_mm)
        upper_deg = _bearing_deg(wrist.real, wrist.imag) + lag_deg
        wrist_deg = bend_deg - upper_deg - 90 + lean_deg
        return np.array([_bearing_deg(x, y), upper_deg, -bend_deg, wrist_deg])

    def _lean_deg(self, tip: complex) -> float:
        """The tool leans outwards only where the arm would otherwise be stretched straight."""
        *arm_mm, tool_mm = self.links_mm
        span_mm = LONGEST_SPAN_SHARE * sum(arm_mm)
        if abs(tip + 1j * tool_mm) <= span_mm:
            return 0.0
        cosine = (span_mm**2 - abs(tip) ** 2 - tool_mm**2) / (2 * abs(tip) * tool_mm)
        lean = cmath.phase(tip) + math.acos(max(-1.0, min(1.0, cosine))) - math.pi / 2
        return min(math.degrees(lean), MOST_LEAN_DEG)


@dataclass(frozen=True)
class Cartesian:
    """A gantry: a bridge that runs along the table's y, and a carriage that runs along its x.

    Joints: x, y and z, each from 0 to its travel. The frame's origin is the middle of the travel.
    """

    has_pivot: ClassVar = False
    travel_mm: tuple[float, float, float]
    tool_drop_mm: float  # how far below the table z = 0 would put the tool's tip
    skew_deg: float = 0.0  # how far y leans towards x
    links_mm: tuple[float, ...] = ()
    bridge_mm: float = 55.0  # its height

    def forward(self, values: Floats) -> Floats:
        x, y, z = np.moveaxis(values - self._origin_mm, -1, 0)
        return np.stack([-y, x + y * self._lean, z, np.zeros_like(z)], axis=-1)

    def skeleton(self, values: Floats) -> Floats:
        """Along the bridge, back to the carriage, and from there to the tool's tip."""
        x, y, z, _ = np.moveaxis(self.forward(values), -1, 0)
        end_mm = self.travel_mm[0] / 2 + BRIDGE_OVERHANG_MM
        bridge = [(x - BRIDGE_BEHIND_MM, left, self.bridge_mm) for left in (-end_mm, end_mm, y)]
        return _points(*bridge, (x, y, self.bridge_mm), (x, y, z))

    def inverse(self, x: float, y: float, z: float) -> Floats:
        return np.asarray(self._origin_mm + np.array([y + x * self._lean, -x, z]))

    @property
    def _origin_mm(self) -> Floats:
        return np.array([self.travel_mm[0] / 2, self.travel_mm[1] / 2, self.tool_drop_mm])

    @property
    def _lean(self) -> float:
        return math.tan(math.radians(self.skew_deg))


Kinematics = Scara | Parallelogram | FourJoint | Cartesian
