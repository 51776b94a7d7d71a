"""What calibration has seen so far, and how far a pair of models is from explaining it."""

from dataclasses import dataclass, field

import numpy as np

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.calibration.sheet import SheetSighting
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmModel, turned
from ttt_pi.motion.stations import Station
from ttt_pi.vision.markers import RING_MIDDLE_RADIUS_MM, Flag
from ttt_pi.vision.reading import Pixel

JOIN_FORGIVEN = 0.9  # the share of a whole page's shift that is ignored, as it was taped on by eye


@dataclass(frozen=True, eq=False)
class FlagSighting:
    ticks: Floats
    sides: Floats
    flag: Flag
    is_pressed: bool = False  # on a piece, so the spring and not the arm sets its height
    is_on_table: bool = False  # pressed on the bare sheet instead


@dataclass(frozen=True)
class Placement:
    pick: Station
    place: Station
    before_px: Pixel
    after_px: Pixel
    flags: tuple[Flag | None, Flag | None] = (None, None)  # as seen at the pick, and at the place


@dataclass
class Evidence:
    piece_height_mm: float
    sheet: SheetSighting | None = None
    sightings: list[FlagSighting] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)


def ring_radius_mm(arm: ArmModel) -> float:
    return RING_MIDDLE_RADIUS_MM * arm.design.marker_scale * arm.fit.flag_scale


def locate_flag(flag: Flag, camera: CameraModel, arm: ArmModel) -> Floats:
    return camera.locate(flag.centre_px, flag.radius_px, ring_radius_mm(arm))


def _as_seen(arm: ArmModel, stations: Floats, flags_mm: Floats) -> Floats:
    """The tool's poses. Where its flag was seen, that takes out the servos' scatter."""
    ticks, sides = stations[:, 0], stations[:, 1]
    poses = arm.pose(ticks, sides)
    poses[:, :2] += np.nan_to_num(flags_mm - arm.flag(ticks, sides)[:, :2])
    return poses


class Misfit:
    """The evidence as arrays. Every method returns what was seen minus what the models expect."""

    def __init__(self, evidence: Evidence) -> None:
        self._piece_height_mm, self._sheet = evidence.piece_height_mm, evidence.sheet
        sightings, placements = evidence.sightings, evidence.placements
        self.ticks = np.array([sighting.ticks for sighting in sightings])
        self._sides = np.array([sighting.sides for sighting in sightings])
        self._is_pressed = np.array([sighting.is_pressed for sighting in sightings])
        self._is_on_table = np.array([sighting.is_on_table for sighting in sightings])
        self._flags_px = np.array([(*s.flag.centre_px, s.flag.radius_px) for s in sightings])
        self._picks = np.array([(p.pick.ticks, p.pick.sides) for p in placements])
        self._places = np.array([(p.place.ticks, p.place.sides) for p in placements])
        self._pieces_px = np.array([(p.before_px, p.after_px) for p in placements])
        self._end_flags_px = np.array(
            [[flag.centre_px if flag else (np.nan, np.nan) for flag in p.flags] for p in placements]
        )

    def dots_px(self, camera: CameraModel) -> Floats:
        if self._sheet is None:
            return np.zeros((0, 2))
        on_table = np.pad(self._sheet.dots_mm, ((0, 0), (0, 1)))
        misses_px = self._sheet.dots_px - camera.to_pixels(on_table)
        if self._sheet.is_joined:
            pages = (on_table[:, :2] > 0) @ (1, 2)
            for page in np.unique(pages):
                misses_px[pages == page] -= JOIN_FORGIVEN * misses_px[pages == page].mean(axis=0)
        return misses_px

    def flags_mm(self, camera: CameraModel, arm: ArmModel, focal_px: float | None = None) -> Floats:
        """Sideways from the flag's centre, and upwards from its size.

        Pixels become millimetres by the flag as it was seen, and by `focal_px`. If that scale came
        from the models, a fit could shrink every miss by moving the flag towards the camera.
        """
        if not len(self.ticks):
            return np.zeros((0, 3))
        expected = arm.flag(self.ticks, self._sides)
        expected[self._is_pressed, 2] = self._piece_height_mm + arm.flag_height_mm
        expected[self._is_on_table, 2] = arm.flag_height_mm
        mm_per_px = RING_MIDDLE_RADIUS_MM * arm.design.marker_scale / self._flags_px[:, 2]
        aside_px = (self._flags_px[:, :2] - camera.to_pixels(expected)) * (1, -1)
        radii_px = camera.radius_px(expected, ring_radius_mm(arm), arm.flag_slopes(self.ticks))
        growth = 1 - radii_px / self._flags_px[:, 2]
        misses_px = np.column_stack(
            [turned(aside_px, -camera.roll), growth * (focal_px or camera.focal_px)]
        )
        return np.asarray(misses_px * mm_per_px[:, None])

    def piece_height_mm(self, camera: CameraModel, arm: ArmModel) -> float:
        """How much higher the flag stops on a piece than on the table, judged by its size.

        Both are measured alike, so an error in the flag's own height cancels.
        """
        rises_mm, on_table = self.flags_mm(camera, arm)[:, 2], self._is_on_table
        on_piece = self._is_pressed & ~on_table
        error_mm = np.median(rises_mm[on_piece]) - np.median(rises_mm[on_table])
        return self._piece_height_mm + float(error_mm)

    def placements_mm(self, camera: CameraModel, arm: ArmModel) -> Floats:
        """A piece keeps some of its off-centre grip, so where it was bears on where it lands."""
        if not len(self._picks):
            return np.zeros((0, 2))
        pieces_mm = camera.to_table(self._pieces_px, self._piece_height_mm)
        flags_mm = camera.to_table(self._end_flags_px, self._piece_height_mm + arm.flag_height_mm)
        picks = _as_seen(arm, self._picks, flags_mm[:, 0])
        places = _as_seen(arm, self._places, flags_mm[:, 1])
        grips_mm = arm.grip(picks, pieces_mm[:, 0])
        return np.asarray(pieces_mm[:, 1] - places[:, :2] - turned(grips_mm, places[:, 3]))
