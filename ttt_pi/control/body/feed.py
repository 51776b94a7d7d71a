"""Frames from a camera that may stall, freeze or be unplugged."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

import numpy as np

from ttt_pi.control.workers import Worker
from ttt_pi.errors import HardwareError
from ttt_pi.hardware.camera import Camera
from ttt_pi.vision.reading import Frame

log = logging.getLogger(__name__)
Result = TypeVar("Result")

REOPENING_S = 8.0  # how long a silent camera is tried again before that is a fault
RETRY_PAUSE_S = 0.5
CALL_LIMIT_S = 6.0  # longer than any call that is merely slow
CLOSE_LIMIT_S = 1.0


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

    @property
    def is_busy(self) -> bool:
        return self._turn.locked()

    async def measure(self, measure: Callable[[Frame], Result], *, fresh: bool = True) -> Result:
        return await self._use(lambda camera: measure(self._live(camera.capture(fresh=fresh))))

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
                        raise
                    log.warning("Opening the camera again: %s", error)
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
            raise HardwareError("the camera has hung. Check its cable, then reboot") from None

    async def _drop_camera(self) -> None:
        camera, self._camera, self.metered_at_s = self._camera, None, None
        if camera:  # closing can hang when the cable is loose, so it gets a thread to lose
            with closing(Worker()) as expendable, suppress(Exception):
                async with asyncio.timeout(CLOSE_LIMIT_S):
                    await expendable.run(camera.close)

    def _live(self, frame: Frame) -> Frame:
        """A working sensor's noise never repeats, unless the picture is wholly black or white."""
        before, self.last_frame, self.last_frame_at_s = self.last_frame, frame, self._clock()
        sample = frame[::8, ::8]
        if before is not None and np.array_equal(sample, before[::8, ::8]) and np.ptp(sample):
            raise HardwareError("the camera repeats one frame. Check its cable")
        return frame
