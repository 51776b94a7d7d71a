"""Watches for a hand while the arm moves. A courtesy: the power switch is the safeguard."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.control.body.eyes import Eyes
from ttt_pi.control.body.hand_check import STRAYING_MM
from ttt_pi.control.body.mover import Mover
from ttt_pi.control.events import Code, LostSightError, NeedsHelpError
from ttt_pi.control.workers import alongside, in_background
from ttt_pi.motion.kinematics import Floats
from ttt_pi.vision.hands.changes import can_be_judged
from ttt_pi.vision.hands.guard import HandGuard, Margins
from ttt_pi.vision.hands.silhouette import STEEPEST_SLANT
from ttt_pi.vision.markers import FLAG_MM
from ttt_pi.vision.reading import Frame
from ttt_pi.words import Message

PAUSE_S = 0.06  # with the capture itself, every fourth frame: two tries within 300 ms
POLL_S = 0.01
ARM_LAG_S = 0.25  # from a pulse to the frame that shows its result
BEYOND_FLAG_MM = 16.0  # for an arm whose outline is narrow, or has not been measured
BEYOND_OUTLINE_MM = 5.0  # it is measured on a few poses, and others show more of a side
BEYOND_ANY_POSE_MM = 35.0  # from the work area
NARROWEST_BAND_MM = 35.0  # in which a hand can be seen to come
POSE_GAP_MM, POSES_A_JUMP = 15.0, 12


class Lookout:
    """Compares the table with how it was `before` one move."""

    def __init__(
        self, mover: Mover, eyes: Eyes, before: Frame, area_mm: Floats, lying_at: Floats | None
    ) -> None:
        planner = mover.planner
        self._mover, self._feed, self._judged = mover, eyes.feed, before
        self._skeleton, self._clock = planner.model.skeleton, asyncio.get_running_loop().time
        is_lost, margins = not mover.knows_pose, _margins(mover)
        if lying_at is None:
            lying_at = planner.park.ticks if is_lost else mover.ticks
        arm_mm = self._skeleton(lying_at)
        self._untold = _jumps_home(mover, lying_at) if is_lost else [lying_at]  # with no trail

        @cache  # made when it is first asked for, since that is too slow for the chart's own thread
        def guard() -> HandGuard:
            if not is_lost:
                return HandGuard(before, arm_mm, eyes.model, area_mm, margins)
            # Its way home is only guessed, so only the edge that the person sits at is watched.
            edge_mm = _persons_edge_mm(eyes.model, before, area_mm, arm_mm)
            deeper_mm = area_mm[0], edge_mm - BEYOND_ANY_POSE_MM
            made = HandGuard(before, arm_mm, eyes.model, deeper_mm, margins)
            made.watch_only_beyond(-edge_mm)
            return made

        self._guard = guard

    async def catch_up(self, pause_s: float) -> None:
        """A hand may have come since the table was found clear, while the robot was thinking."""
        feed = self._feed
        if feed.last_frame is not self._judged or self._clock() > feed.last_frame_at_s + pause_s:
            await self._judge(await feed.measure(lambda frame: frame))

    async def watch(self, pause_s: float) -> None:
        feed = self._feed
        guard = await in_background(self._guard)
        while True:
            # Frames taken to find the flag serve here too, so that neither keeps the other waiting.
            while feed.last_frame is self._judged or feed.last_frame is None:
                early_s = feed.last_frame_at_s + pause_s - self._clock()
                if feed.is_busy or (early_s > 0 and not guard.is_doubtful):
                    await asyncio.sleep(POLL_S)
                else:
                    await feed.measure(lambda frame: None)
            await self._judge(feed.last_frame)

    async def require_frames(self) -> None:
        await self._feed.until_silent()
        raise LostSightError

    async def _judge(self, frame: Frame) -> None:
        self._judged = frame
        if not can_be_judged(frame[::4, ::4].astype(np.float32)):
            raise LostSightError
        trail = self._mover.trail_since(self._feed.last_frame_at_s - ARM_LAG_S)
        if await in_background(partial(self._sees_hand, frame, trail)):
            raise NeedsHelpError(Code.HAND_IN_THE_WAY, Message("safety.hand_came"))

    def _sees_hand(self, frame: Frame, trail: list[Floats]) -> bool:
        arms_mm = _spaced(self._skeleton(np.array(trail or self._untold)))
        return self._guard().sees_hand(frame, arms_mm)


@asynccontextmanager
async def lookout(
    mover: Mover,
    eyes: Eyes,
    before: Frame | None = None,
    *,
    pause_s: float = PAUSE_S,
    work_area_mm: ArrayLike | None = None,
    lying_at: Floats | None = None,
) -> AsyncIterator[None]:
    """Ends the block if a hand comes into the work area, or the camera stops showing it.

    `before` shows the table as it is, and `lying_at` is the pose in which it shows a lost arm.
    The move stays in the caller's own task, so that not one more pulse follows its cancellation.
    """
    if before is None:
        before = await eyes.feed.measure(lambda frame: frame)
    area_mm = mover.planner.layout.work_area_mm if work_area_mm is None else work_area_mm
    watcher = Lookout(mover, eyes, before, np.asarray(area_mm, float), lying_at)
    await watcher.catch_up(pause_s)
    async with alongside(watcher.watch(pause_s), watcher.require_frames()):
        yield


def _jumps_home(mover: Mover, start: Floats) -> list[Floats]:
    """Limp servos start one at a time, those that raise the tool first."""
    joints, park, poses = mover.planner.model.design.joints, mover.planner.park.ticks, [start]
    for joint in sorted(range(len(joints)), key=lambda joint: not joints[joint].lowers):
        goal = np.where(np.arange(len(joints)) == joint, park, poses[-1])
        poses += list(np.linspace(poses[-1], goal, POSES_A_JUMP))
    return poses


def _persons_edge_mm(camera: CameraModel, frame: Frame, area_mm: Floats, arm_mm: Floats) -> float:
    """How far the watched band is from the middle: beyond the tool's shadow, if that is in view."""
    nearest_mm = float(area_mm[1]) + BEYOND_ANY_POSE_MM
    edges_mm = nearest_mm + np.linspace(0, STEEPEST_SLANT * arm_mm[-1, 2], 10)
    far_px = camera.to_pixels(np.outer(edges_mm + NARROWEST_BAND_MM, (0, -1, 0)))
    is_in_view = np.all((far_px >= 0) & (far_px < frame.shape[1::-1]), axis=1)
    return float(edges_mm[is_in_view].max(initial=nearest_mm))


def _margins(mover: Mover) -> Margins:
    design = mover.planner.model.design
    arm_mm = FLAG_MM / 2 * design.marker_scale + BEYOND_FLAG_MM
    arm_mm = max(arm_mm, mover.planner.model.fit.outline_mm + BEYOND_OUTLINE_MM)
    unsure_mm = arm_mm + STRAYING_MM * design.leverage
    layout, is_sure = mover.planner.layout, mover.planner.proven and mover.is_parked
    piece_mm = layout.piece_diameter_mm, layout.piece_height_mm
    return Margins(arm_mm if is_sure else unsure_mm, unsure_mm, piece_mm)


def _spaced(arms_mm: Floats) -> Floats:
    """One pose for each stretch of the way, however fast the arm went, and the last."""
    steps_mm = np.linalg.norm(np.diff(arms_mm, axis=0), axis=-1).max(axis=-1)
    _, firsts = np.unique(np.append(0, steps_mm.cumsum()) // POSE_GAP_MM, return_index=True)
    return arms_mm[[*firsts, -1]]
