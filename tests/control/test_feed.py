import asyncio
from unittest import mock

import numpy as np
import pytest

from ttt_pi.control.body.feed import Feed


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
