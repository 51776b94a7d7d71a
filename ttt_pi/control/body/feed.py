"""Frames from a camera that may stall, freeze or be unplugged."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

import numpy as np

from ttt_pi.control.events import CameraError
from ttt_pi.control.workers import Worker
from ttt_pi.errors import HardwareError
from ttt_pi.hardware.camera import Camera
from ttt_pi.vision.reading import Frame
from ttt_pi.words import Message, message_of

log = logging.getLogger(__name__)
Result = TypeVar("Result")

REOPENING_S = 8.0  # how long a silent camera is tried again before that is a fault
RETRY_PAUSE_S = 0.5
CALL_LIMIT_S = 6.0  # longer than any call that is merely slow
CLOSE_LIMIT_S = 1.0
SILENCE_S = 0.2  # or, for a slow camera, twice as long as its recent frames took
CAPTURES_TIMED = 30
MOST_REPEATS = 2  # a webcam may send a frame again to keep up its rate in dim light


class Feed:
    """The camera, and all work on its frames, stay on this object's worker thread."""

    def __init__(self, open_camera: Callable[[], Camera]) -> None:
        self.worker = Worker()
        self.last_frame: Frame | None = None
        self.last_frame_at_s = 0.0
        self.metered_at_s: float | None = None
        self._open_camera = open_camera
        self._camera: Camera | None = None
        self._clock = asyncio.get_running_loop().time
        self._turn = asyncio.Lock()
        self._is_reopening = False  # so that an outage is logged once
        self._asked_at_s: float | None = None  # for a frame that has not come
        self._captures_s = deque([0.0], maxlen=CAPTURES_TIMED)

    @property
    def is_busy(self) -> bool:
        return self._turn.locked()

    async def measure(self, measure: Callable[[Frame], Result], *, fresh: bool = True) -> Result:
        return await self._use(lambda camera: measure(self._capture(camera, fresh)))

    async def until_silent(self) -> None:
        """Returns when a frame that was asked for is overdue."""
        while True:
            asked_at_s, now_s = self._asked_at_s, self._clock()
            patience_s = max(SILENCE_S, 2 * max(tuple(self._captures_s)))
            left_s = patience_s if asked_at_s is None else asked_at_s + patience_s - now_s
            if left_s <= 0:
                return
            await asyncio.sleep(max(left_s, 0.001))

    async def meter(self) -> None:
        await self._use(lambda camera: camera.meter())
        self.metered_at_s = self._clock()

    async def aclose(self) -> None:
        await self._drop_camera()
        self.worker.close()

    async def _use(self, use: Callable[[Camera], Result]) -> Result:
        async with self._turn:
            deadline_s = self._clock() + REOPENING_S
            while True:
                try:
                    return await self._try(use)
                except HardwareError as error:
                    await self._drop_camera()
                    if self._clock() > deadline_s:
                        raise CameraError(message_of(error)) from error
                    if not self._is_reopening:
                        log.warning("Opening the camera again: %s", error)
                    self._is_reopening = True
                    await asyncio.sleep(RETRY_PAUSE_S)

    async def _try(self, use: Callable[[Camera], Result]) -> Result:
        def call() -> Result:
            self._camera = self._camera or self._open_camera()
            return use(self._camera)

        try:
            # Not wait_for: in Python 3.11 it swallows a cancellation that comes with the result.
            async with asyncio.timeout(CALL_LIMIT_S):
                return await self.worker.run(call)
        except TimeoutError:
            self.worker.close()
            self.worker = Worker()
            raise HardwareError(Message("safety.camera_hung")) from None

    async def _drop_camera(self) -> None:
        camera, self._camera, self.metered_at_s = self._camera, None, None
        if camera:  # closing can hang when the cable is loose, so it gets a thread to lose
            with closing(Worker()) as expendable, suppress(Exception):
                async with asyncio.timeout(CLOSE_LIMIT_S):
                    await expendable.run(camera.close)

    def _capture(self, camera: Camera, fresh: bool) -> Frame:
        started_s = self._clock()
        self._asked_at_s = self._asked_at_s or started_s
        for _ in range(MOST_REPEATS + 1):
            frame = camera.capture(fresh=fresh)
            if not self._is_repeat(frame):
                break
        else:
            raise HardwareError(Message("safety.camera_frozen"))
        self.last_frame, self.last_frame_at_s, self._asked_at_s = frame, self._clock(), None
        self._captures_s.append(self.last_frame_at_s - started_s)
        self._is_reopening = False
        return frame

    def _is_repeat(self, frame: Frame) -> bool:
        """A working sensor's noise never repeats, unless the picture is wholly black or white."""
        sample, before = frame[::8, ::8], self.last_frame
        is_same = before is not None and np.array_equal(sample, before[::8, ::8])
        return is_same and bool(np.ptp(sample))
