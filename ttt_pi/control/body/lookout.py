"""Watches for a hand while the arm moves. A courtesy: the power switch is the safeguard."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ttt_pi.control.body.eyes import BUSY_PAUSE_S, FEWEST_SIGHTS, PATIENCE_S, Eyes
from ttt_pi.control.body.feed import Feed
from ttt_pi.control.body.mover import Mover
from ttt_pi.control.events import Code, NeedsHelpError
from ttt_pi.control.workers import alongside, in_background
from ttt_pi.motion.kinematics import Floats
from ttt_pi.vision.guard import HandGuard, Margins
from ttt_pi.vision.markers import FLAG_MM
from ttt_pi.vision.reading import Frame

PAUSE_S = 0.06  # with the capture itself, every fourth frame: two tries within 300 ms
POLL_S = 0.01
ARM_LAG_S = 0.25  # from a pulse to the frame that shows its result
BEYOND_FLAG_MM = 16.0  # the flag is the widest part of an arm
STRAYING_MM = 30.0  # of the reference arm, when it is limp or not calibrated
POSE_GAP_MM = 15.0
CLEAR_SIGHTS = 3  # in a row, before a halted arm moves again


@asynccontextmanager
async def lookout(
    mover: Mover,
    eyes: Eyes,
    before: Frame | None = None,
    *,
    pause_s: float = PAUSE_S,
    work_area_mm: ArrayLike | None = None,
) -> AsyncIterator[None]:
    """Ends the block if a hand comes into the work area. `before` shows the table as it is.

    The move stays in the caller's own task, so that not one more pulse follows its cancellation.
    """
    if before is None:
        before = await eyes.feed.measure(lambda frame: frame)
    planner = mover.planner
    area_mm = planner.layout.work_area_mm if work_area_mm is None else work_area_mm
    skeleton = planner.model.skeleton
    guard = partial(HandGuard, before, skeleton(mover.ticks), eyes.model, area_mm, _margins(mover))
    async with alongside(_watch(guard, before, mover, skeleton, eyes.feed, pause_s)):
        yield


async def is_clear_again(mover: Mover, eyes: Eyes, before: Frame, ticks_before: Floats) -> bool:
    """Gives a hand time to leave a halted arm. `before` is the table as it was with no hand."""
    planner, clock = mover.planner, asyncio.get_running_loop().time
    skeleton, limp_mm = planner.model.skeleton, _margins(mover).limp_arm_mm
    area_mm, margins = planner.layout.work_area_mm, Margins(limp_mm, limp_mm)
    guard = await in_background(
        partial(HandGuard, before, skeleton(ticks_before), eyes.model, area_mm, margins)
    )
    sees_hand = partial(guard.sees_hand, arms_mm=skeleton(mover.ticks)[None])
    deadline_s, sights, clear = clock() + PATIENCE_S, 0, 0
    while clear < CLEAR_SIGHTS and (clear or clock() < deadline_s or sights < FEWEST_SIGHTS):
        await asyncio.sleep(BUSY_PAUSE_S)
        sights, clear = sights + 1, 0 if await eyes.feed.measure(sees_hand) else clear + 1
    return clear == CLEAR_SIGHTS


def _margins(mover: Mover) -> Margins:
    design = mover.planner.model.design
    arm_mm = FLAG_MM / 2 * design.marker_scale + BEYOND_FLAG_MM
    unsure_mm = arm_mm + STRAYING_MM * design.leverage
    return Margins(arm_mm if mover.planner.proven and mover.is_parked else unsure_mm, unsure_mm)


async def _watch(
    make_guard: Callable[[], HandGuard],
    frame: Frame,
    mover: Mover,
    skeleton: Callable[[Floats], Floats],
    feed: Feed,
    pause_s: float,
) -> None:
    clock = asyncio.get_running_loop().time
    guard = await in_background(make_guard)

    def sees_hand(frame: Frame, trail: list[Floats]) -> bool:
        return guard.sees_hand(frame, _spaced(np.array([skeleton(ticks) for ticks in trail])))

    while True:
        # Frames taken to find the flag serve here too, so that neither keeps the other waiting.
        while feed.last_frame is frame or feed.last_frame is None:
            if feed.is_busy or clock() < feed.last_frame_at_s + pause_s:
                await asyncio.sleep(POLL_S)
            else:
                await feed.measure(lambda frame: None)
        frame = feed.last_frame
        trail = mover.trail_since(feed.last_frame_at_s - ARM_LAG_S)
        if await in_background(partial(sees_hand, frame, trail)):
            raise NeedsHelpError(
                Code.HAND_IN_THE_WAY,
                "A hand came into the arm's way, or the light failed, or the arm is stuck. "
                "Press GO when it is clear.",
            )


def _spaced(arms_mm: Floats) -> Floats:
    """One pose for each stretch of the way, however fast the arm went, and the last."""
    steps_mm = np.linalg.norm(np.diff(arms_mm, axis=0), axis=-1).max(axis=-1)
    _, firsts = np.unique(np.append(0, steps_mm.cumsum()) // POSE_GAP_MM, return_index=True)
    return arms_mm[[*firsts, -1]]
