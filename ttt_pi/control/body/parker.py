"""Bringing the arm home from wherever it was left, and never under a hand."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ttt_pi.control.body.eyes import Eyes
from ttt_pi.control.body.lookout import Lookout, lookout
from ttt_pi.control.body.mover import Mover
from ttt_pi.control.body.sentry import Sentry
from ttt_pi.control.events import Code, NeedsHelpError
from ttt_pi.vision.reading import Frame

MOST_HALTED_PARKS = 2


class Parker:
    def __init__(self, mover: Mover, eyes: Eyes) -> None:
        self._mover, self._eyes = mover, eyes
        self._cut_short: Lookout | None = None  # of a move, until the arm is parked again
        self._sentry: Sentry | None = None  # of the unparked arm, until it moves
        self._is_vouched_for = False
        self._halted_parks = 0  # in a row

    def dismiss_sentry(self) -> None:
        self._sentry = None

    def forget_table(self) -> None:
        self._cut_short = self._sentry = None

    async def keep_watch(self) -> None:
        """For as long as the arm lies unparked, so that parking does not start under a hand."""
        if not (self._mover.is_parked or self._cut_short):  # a halted move has its own lookout
            self._sentry = self._sentry or Sentry(self._eyes)
            await self._sentry.keep_watch()

    @asynccontextmanager
    async def watched(self, before: Frame | None) -> AsyncIterator[None]:
        """For a move that ends in the park. If it is halted, the next park waits for the hand."""
        async with lookout(self._mover, self._eyes, before) as watcher:
            try:
                yield
            finally:
                self._cut_short = None if self._mover.is_parked else watcher

    async def park(self) -> None:
        mover = self._mover
        clear = await self._clear_table()
        if self._eyes.was_blocked and mover.is_parked:  # what was in the way may be the arm itself
            mover.forget_pose()
        if self._halted_parks >= MOST_HALTED_PARKS:
            mover.forget_pose()  # a stalled or pushed arm would be taken for a hand for ever
        # A gantry that homes sweeps the whole table, so nothing could be told from it.
        can_watch = not (mover.planner.model.design.is_gantry or self._is_vouched_for)
        if not mover.is_parked and (mover.knows_pose or can_watch):
            await self._park_watched(clear)
        else:
            await mover.park()
        self._cut_short, self._is_vouched_for, self._halted_parks = None, False, 0

    async def _clear_table(self) -> Frame | None:
        """The very frame that was found clear, if any was looked at: the next may hold a hand."""
        feed, stale = self._eyes.feed, self._eyes.feed.last_frame
        sentry, self._sentry = self._sentry, None  # it asks once: the table may have changed
        if sentry:
            await sentry.wait_for_hands_to_leave()
        if self._cut_short and not await self._cut_short.is_clear_again():
            # The light or the table may have changed for good, so the next GO is believed.
            self._cut_short, self._is_vouched_for = None, True
            raise NeedsHelpError(
                Code.HAND_IN_THE_WAY,
                "Something may still be in the arm's way. Make sure that it is clear, "
                "then press GO: the arm will park.",
            )
        await self._eyes.get_acquainted(None if feed.last_frame is stale else feed.last_frame)
        return None if feed.last_frame is stale else feed.last_frame

    async def _park_watched(self, before: Frame | None) -> None:
        try:
            async with lookout(self._mover, self._eyes, before) as watcher:
                self._cut_short = self._cut_short or watcher
                await self._mover.park()
        except NeedsHelpError:
            self._halted_parks += 1
            raise
