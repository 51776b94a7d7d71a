import asyncio
from itertools import chain, repeat
from unittest import mock

import numpy as np
import pytest

from ttt_pi.control.body.feed import Feed
from ttt_pi.control.events import CameraError


@pytest.mark.simulated
@pytest.mark.parametrize("turns_later", range(8))
async def test_a_cancellation_that_comes_with_a_frame_is_not_lost(turns_later):
    feed = Feed(lambda: mock.Mock(**{"capture.return_value": np.zeros((8, 8, 3), np.uint8)}))
    frames = []

    async def watch():
        while True:
            await feed.measure(frames.append)
            await asyncio.sleep(1)

    watching = asyncio.create_task(watch())
    while not frames:
        await asyncio.sleep(0)
    for _ in range(turns_later):
        await asyncio.sleep(0)
    watching.cancel()
    await asyncio.sleep(5)
    assert watching.cancelled()
    await feed.aclose()


@pytest.mark.simulated
async def test_a_frame_sent_twice_is_skipped_and_one_sent_for_ever_is_a_fault():
    first, second = np.random.default_rng(0).integers(256, size=(2, 32, 32, 3), dtype=np.uint8)
    frames = chain([first, first], repeat(second))
    opener = mock.Mock(return_value=mock.Mock(**{"capture.side_effect": frames}))
    feed = Feed(opener)
    assert await feed.measure(lambda frame: frame) is first
    assert await feed.measure(lambda frame: frame) is second
    assert opener.call_count == 1
    with pytest.raises(CameraError, match="repeats one frame"):
        await feed.measure(lambda frame: frame)
    await feed.aclose()
