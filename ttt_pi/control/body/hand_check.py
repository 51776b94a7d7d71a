"""Whether a hand is in the way of an arm that is still, wherever that arm may lie."""

import math
from dataclasses import dataclass

import numpy as np

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.control.body.mover import Mover
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmModel
from ttt_pi.motion.planner import Planner
from ttt_pi.vision.hands import reach
from ttt_pi.vision.hands.changes import can_be_judged, is_same, outlines_px, thumbnail
from ttt_pi.vision.hands.noise import is_drowned
from ttt_pi.vision.hands.zones import ARM_RADIUS_MM, zones_of
from ttt_pi.vision.markers import FLAG_MM, find_cut_flag, find_flag
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.reading import Frame, Pixel

STRAYING_MM = 30.0  # of the reference arm, when it is limp or not calibrated
ROUND_FLAG_MM = FLAG_MM / 2 + 6  # from its centre, to allow for a tool that stands out
POSES_TRIED, FITTING_STEPS = 9, 12


@dataclass(frozen=True)
class Belief:
    """What the mover says of its arm. It is read on the chart's thread, for the camera's."""

    planner: Planner
    ticks: tuple[float, ...] | None  # None if it has no idea
    is_parked: bool

    @classmethod
    def of(cls, mover: Mover) -> "Belief":
        ticks = tuple(mover.ticks.tolist()) if mover.knows_pose else None
        return cls(mover.planner, ticks, mover.is_parked)


@dataclass(frozen=True, eq=False)
class Verdict:
    is_clear: bool = False  # also False for a picture that cannot be judged
    hands_px: tuple[tuple[Pixel, ...], ...] = ()
    strayed_to: Floats | None = None  # the arm's pose, if its flag is not where it was left
    table: reach.ClearTable | None = None  # up to date, and learnt if the picture keeps still
    is_blind: bool = False  # too dark or too bright for anything in it to be taken for a hand


class HandCheck:
    """Only `accept`, or a still picture with no hand in it, changes what it takes for the table."""

    def __init__(self, table: reach.ClearTable | None) -> None:
        self.table = table
        self._last: tuple[Array, object, Verdict] | None = None

    def accept(self, frame: Frame) -> None:
        """Whatever this shows is part of the table."""
        if can_be_judged(picture := thumbnail(Pyramid(frame))[0]):
            self.table, self._last = reach.ClearTable(picture), None

    def note_board(self, verdict: Verdict) -> None:
        """A board was read in the still picture that was so judged, so it shows no sheet."""
        if verdict.table and verdict.table.shows_sheet:
            self.table, self._last = reach.ClearTable(verdict.table.picture), None

    def judge(self, frame: Frame, camera: CameraModel, arm: Belief, on_sheet: bool) -> Verdict:
        picture, level = thumbnail(Pyramid(frame))
        if not can_be_judged(picture) or (self.table and is_drowned(picture, self.table.picture)):
            return Verdict(is_blind=True)
        last, question = (
            self._last,
            (camera, arm.planner.layout, arm.ticks, arm.is_parked, on_sheet),
        )
        is_still = last and is_same(picture, last[0])
        if self.table is None or self.table.picture.shape != picture.shape:
            if not is_still:  # the very first picture must not have a hand at work in it
                self._last = picture, None, Verdict()
                return Verdict()
            self.table = reach.ClearTable(picture)
        if last and is_still and last[1] == question:
            if last[2].table is not None:
                self.table = last[2].table
            return last[2]
        verdict = self._compare(frame, picture, level, camera, arm, on_sheet)
        self._last = picture, question, verdict
        return verdict

    def _compare(
        self,
        frame: Frame,
        picture: Array,
        level: int,
        camera: CameraModel,
        arm: Belief,
        on_sheet: bool,
    ) -> Verdict:
        planner, table = arm.planner, self.table
        assert table is not None

        def beside(poses: list[Floats], is_seen: bool) -> reach.Comparison:
            parked, *lying = planner.model.skeleton(np.array([planner.park.ticks, *poses]))
            area_mm = planner.layout.work_area_mm
            radius_mm = max(ARM_RADIUS_MM, planner.model.fit.outline_mm + STRAYING_MM / 2)
            flag_mm = ROUND_FLAG_MM * planner.model.design.marker_scale if is_seen else None
            zones = zones_of(picture, level, camera, area_mm, parked, lying, radius_mm, flag_mm)
            found = reach.compare(picture, table, zones, on_sheet)
            if on_sheet:  # which teaches nothing, but may show that the sheet was there all along
                self.table = found.table
            return found

        # The flag comes first, or an arm that stalled on its way home would be learnt as table.
        strayed_to, believed = None, np.array(arm.ticks or planner.park.ticks)
        flag = find_flag(frame) or (find_cut_flag(frame) if arm.ticks is None else None)
        if flag:
            *left_at_mm, height_mm = planner.model.flag(believed, 0)
            flag_mm = camera.to_table(flag.centre_px, height_mm)
            poses = [_pose_under(planner.model, np.append(flag_mm, height_mm))]
            if math.dist(flag_mm, left_at_mm) > STRAYING_MM * planner.model.design.leverage:
                strayed_to = poses[0]
        elif arm.ticks is None:
            poses = _poses_out_of_view(planner, camera, frame)
        else:
            poses = [] if arm.is_parked else [believed]
        found = beside(poses, is_seen=flag is not None)
        is_clear = not found.hands.any()
        can_learn = is_clear and arm.is_parked and strayed_to is None
        hands_px = outlines_px(found.hands, level)
        return Verdict(is_clear, hands_px, strayed_to, found.table if can_learn else None)


def _pose_under(model: ArmModel, flag_mm: Floats) -> Floats:
    ticks = model.neutral_ticks.astype(float)
    for _ in range(FITTING_STEPS):
        miss_mm = flag_mm - model.flag(ticks, 0)
        step = np.linalg.pinv(model.flag_per_tick(ticks).T) @ miss_mm
        ticks = np.clip(ticks + step / 2, *model.tick_limits())
    return ticks


def _poses_out_of_view(planner: Planner, camera: CameraModel, frame: Frame) -> list[Floats]:
    """Of those on the way from the park, the ones in which the flag cannot be seen whole."""
    model = planner.model
    poses = np.linspace(planner.park.ticks, model.neutral_ticks, POSES_TRIED)
    flags_mm = model.flag(poses, 0)
    flags_px = camera.to_pixels(flags_mm)
    gaps_px = np.minimum(flags_px, frame.shape[1::-1] - flags_px).min(axis=1)
    return list(poses[gaps_px < camera.radius_px(flags_mm, FLAG_MM * model.design.marker_scale)])
