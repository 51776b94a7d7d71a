"""A build that someone has described, in plain numbers: the rig shares no geometry code."""

import math
from dataclasses import dataclass, replace

from ttt_pi.sim.picture.optics import Optics
from ttt_pi.sim.picture.scene import Point2, Point3
from ttt_pi.sim.rig.builds import ClawBuild, GantryBuild, ServoBuild
from ttt_pi.sim.rig.servo import US_PER_DEGREE


@dataclass(frozen=True)
class XiangqiSizes:
    pitches_mm: Point2 = (40.0, 40.0)  # of the files, and of the ranks
    border_mm: float = 25.0
    piece_diameter_mm: float = 32.0
    piece_height_mm: float = 14.0


@dataclass(frozen=True)
class TableSizes:
    """The contest's, unless they are given."""

    pitch_mm: float = 32.0
    line_mm: float = 2.0
    piece_height_mm: float = 4.0
    spare_distance_mm: float = 85.0
    spare_pitch_mm: float = 28.0
    stone_diameter_mm: float = 18.0
    stone_height_mm: float = 4.0
    stones_on_crossings: bool = True


@dataclass(frozen=True, kw_only=True)
class Drawing:
    settings: str  # the builder's config as JSON, which is handed to the robot unread
    table: TableSizes
    xiangqi: XiangqiSizes | None  # None leaves the rig to buy an ordinary set
    base_y_mm: float
    camera_height_mm: float
    field_of_view_deg: float
    marker_scale: int
    has_pump: bool
    # An arm of servos.
    claw: ClawBuild | None
    links_mm: tuple[float, ...]
    servo_travel_deg: tuple[float, ...]
    pulse_range_us: tuple[float, float]
    channels: tuple[int, ...]
    address: int
    # A gantry.
    travel_mm: Point3
    baud: int
    has_magnet_on_firmware: bool

    def resized(self, build: ServoBuild | GantryBuild) -> ServoBuild | GantryBuild:
        usual = Optics()
        focal_px = usual.size_px[0] / 2 / math.tan(math.radians(self.field_of_view_deg / 2))
        build = replace(
            build,
            base_y_mm=self.base_y_mm,
            camera_scale=self.camera_height_mm / usual.position_mm[2],
            lens_scale=focal_px / usual.focal_px,
            is_wide=self.marker_scale > 1,
            has_pump=self.has_pump,
        )
        if isinstance(build, GantryBuild):
            return replace(build, travel_mm=self.travel_mm, baud=self.baud)
        span_deg = (self.pulse_range_us[1] - self.pulse_range_us[0]) / US_PER_DEGREE
        return replace(
            build,
            claw=self.claw,
            links_mm=self.links_mm,
            longest_reach_mm=build.longest_reach_mm * sum(self.links_mm) / sum(build.links_mm),
            axes=tuple(
                replace(axis, travel_deg=travel_deg, gearing=travel_deg / span_deg)
                for axis, travel_deg in zip(build.axes, self.servo_travel_deg, strict=True)
            ),
        )
