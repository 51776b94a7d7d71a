"""The arms that can be simulated. This geometry is the rig's own, apart from the robot's."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ttt_pi.sim.picture.scene import Point3

# The points from the shoulder to the tool's tip in the base's frame, and the tool's heading.
Chain = tuple[list[Point3], float]


@dataclass(frozen=True)
class Axis:
    middle: float  # degrees, or millimetres of lift, with the horn as drawn
    resting: float  # where it lies before the first pulse
    per_degree: float = 1.0
    is_lift: bool = False
    travel_deg: float = 180.0  # of its servo
    gearing: float = 1.0  # how far that turns for a pulse, beside one that makes 180° in 2000 µs

    @property
    def deg_per_s(self) -> float:
        return 60 / (0.10 if self.is_lift else 0.20)


@dataclass(frozen=True)
class ClawBuild:
    channel: int
    closed_us: float = 1000.0  # at which the fingers meet
    open_us: float = 2000.0
    open_mm: float = 45.0
    finger_mm: float = 2.0  # thick


@dataclass(frozen=True, kw_only=True)
class Build:
    base_y_mm: float
    flag_mm: Point3  # from the tip: ahead, left, up
    camera_scale: float = 1.0  # how much higher the camera is than the reference build's
    lens_scale: float = 1.0  # tall arms have a narrower lens, so that they see the same table
    is_wide: bool = False  # made for a 15 × 15 board, with its markers printed twice the size
    has_pump: bool = False
    claw: ClawBuild | None = None


@dataclass(frozen=True, kw_only=True)
class GantryBuild(Build):
    """Its base is the middle of its travel."""

    travel_mm: Point3
    tool_drop_mm: float  # at z = 0 the tip would be this far below the table
    baud: int = 115200
    body_rise_mm: float = 0.0  # how much higher than usual its bridge stands


@dataclass(frozen=True, kw_only=True)
class ServoBuild(Build):
    axes: tuple[Axis, ...]
    links_mm: tuple[float, ...]
    chain: Callable[[Sequence[float], Sequence[float]], Chain]
    longest_reach_mm: float
    ringing_scale: float = 1.0  # of its frequency: longer links swing more slowly
    is_printed: bool = False  # it is the arm of `ttt-pi parts`, and looks like it


def _step(point: Point3, length_mm: float, heading: float, slope: float = 0.0) -> Point3:
    x, y, z = point
    level_mm = length_mm * math.cos(slope)
    return (
        x + level_mm * math.cos(heading),
        y + level_mm * math.sin(heading),
        z + length_mm * math.sin(slope),
    )


def _scara(joints: Sequence[float], links_mm: Sequence[float], level_mm: float = 36.0) -> Chain:
    first, second = math.radians(joints[0]), math.radians(joints[0] + joints[1])
    shoulder = (0.0, 0.0, level_mm)
    elbow = _step(shoulder, links_mm[0], first)
    wrist = _step(elbow, links_mm[1], second)
    return [shoulder, elbow, wrist, (*wrist[:2], joints[2])], second


def _eezy(
    joints: Sequence[float], links_mm: Sequence[float], shoulder_mm: float, drop_mm: float
) -> Chain:
    base, upper, fore = map(math.radians, joints)
    points = [(0.0, 0.0, shoulder_mm)]
    for length_mm, slope in zip(
        (*links_mm, drop_mm), (upper, fore, 0.0, -math.pi / 2), strict=True
    ):
        points.append(_step(points[-1], length_mm, base, slope))
    return points, base


def _four_joint(joints: Sequence[float], links_mm: Sequence[float]) -> Chain:
    base, slope = math.radians(joints[0]), 0.0
    points = [(0.0, 0.0, 100.0)]
    for length_mm, bend_deg in zip(links_mm, joints[1:], strict=True):
        slope += math.radians(bend_deg)
        points.append(_step(points[-1], length_mm, base, slope))
    return points, base


BUILDS: dict[str, ServoBuild | GantryBuild] = {
    "scara": ServoBuild(
        axes=(Axis(-55, -112), Axis(88, 50), Axis(8, 6, per_degree=1 / 6, is_lift=True)),
        links_mm=(110, 110),
        chain=_scara,
        base_y_mm=125,
        flag_mm=(0, 0, 50),
        longest_reach_mm=200,
        is_printed=True,
    ),
    "eezy-mk2": ServoBuild(
        axes=(Axis(0, -34, per_degree=0.5), Axis(75, 50), Axis(-25, -18)),
        links_mm=(135, 147, 87),
        chain=partial(_eezy, shoulder_mm=92.0, drop_mm=80.0),
        base_y_mm=235,
        flag_mm=(40, 0, 30),
        longest_reach_mm=305,
        camera_scale=2.0,
        lens_scale=2.0,
    ),
    "four-joint": ServoBuild(
        axes=(Axis(10, 78), Axis(80, 58), Axis(-60, -42), Axis(-100, -90)),
        links_mm=(105, 100, 168),
        chain=_four_joint,
        base_y_mm=115,
        flag_mm=(0, 55, 30),
        longest_reach_mm=190,
        camera_scale=2.0,
        lens_scale=2.0,
    ),
    "mearm": ServoBuild(
        axes=(Axis(0, -75), Axis(60, 70), Axis(-35, -40)),
        links_mm=(80, 80, 68),
        chain=partial(_eezy, shoulder_mm=15.0, drop_mm=21.0),
        base_y_mm=145,
        flag_mm=(0, 0, 45),
        longest_reach_mm=220,
        claw=ClawBuild(3),
    ),
    "six-servo": ServoBuild(
        axes=(Axis(10, 78), Axis(80, 58), Axis(-60, -42), Axis(-100, -90)),
        links_mm=(105, 100, 168),
        chain=_four_joint,
        base_y_mm=105,
        flag_mm=(0, 55, 30),
        longest_reach_mm=190,
        camera_scale=2.0,
        lens_scale=2.0,
        claw=ClawBuild(5),
    ),
    "long-scara": ServoBuild(
        axes=(Axis(-53, -108), Axis(102, 62), Axis(12, 9, per_degree=1 / 4, is_lift=True)),
        links_mm=(280, 240),
        chain=_scara,
        base_y_mm=280,
        flag_mm=(0, 0, 50),
        longest_reach_mm=480,
        ringing_scale=0.6,
        camera_scale=1.8,
        is_wide=True,
    ),
    "gantry": GantryBuild(
        travel_mm=(500, 500, 40),
        tool_drop_mm=8,
        base_y_mm=40,
        flag_mm=(0, 0, 50),
        camera_scale=1.8,
        is_wide=True,
    ),
    "xiangqi-scara": ServoBuild(
        axes=(Axis(-56, -108), Axis(102, 62), Axis(21, 18, per_degree=1 / 2, is_lift=True)),
        links_mm=(280, 240),
        chain=partial(_scara, level_mm=56.0),
        base_y_mm=275,
        flag_mm=(0, 0, 70),
        longest_reach_mm=480,
        ringing_scale=0.6,
        camera_scale=2.0,
        is_wide=True,
        has_pump=True,
    ),
    "xiangqi-gantry": GantryBuild(
        travel_mm=(540, 500, 64),
        tool_drop_mm=12,
        body_rise_mm=20,
        base_y_mm=40,
        flag_mm=(0, 0, 70),
        camera_scale=2.0,
        is_wide=True,
        has_pump=True,
    ),
}
