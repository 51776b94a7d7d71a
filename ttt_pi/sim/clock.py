"""An asyncio event loop whose clock is simulated, so that a seed always gives the same game.

Waiting takes no real time: the clock jumps to the next timer. Worker threads run in lock step
with the loop, one at a time, and give way whenever they wait for a simulated device.

Given a pace, the clock waits for the wall clock before each jump, so that people can watch.
Long computing then runs beside the loop, or the panel would freeze while an engine compiles.
"""

import asyncio
import math
import selectors
import threading
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Result = TypeVar("Result")
Wait = Callable[[], Coroutine[Any, Any, Any]]

MOST_LAG_S = 0.3  # a slow computer makes up this much of the time it lost, and no more
PATIENCE_S, POLL_S = 1.0, 0.1  # for computing, on a paced clock

_worker = threading.local()


class _SkippingSelector(selectors.DefaultSelector):
    now_s = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        ready = super().select(None if timeout is None else 0)
        if not ready and timeout:
            self.now_s += timeout
        return ready


class _PacedSelector(_SkippingSelector):
    """Never runs ahead of the wall clock. It may fall behind, which the robot cannot notice."""

    def __init__(self, pace: float) -> None:
        super().__init__()
        self._pace = pace
        self._zero_at_s = time.monotonic()  # the wall clock's reading for simulated time 0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        lag_s = (self._wall_s() - self.now_s) / self._pace
        self._zero_at_s += max(0.0, lag_s - MOST_LAG_S)
        due_s = math.inf if timeout is None else self.now_s + timeout
        wait_s = None if timeout is None else max(0.0, due_s - self._wall_s()) / self._pace
        ready = selectors.DefaultSelector.select(self, wait_s)
        self.now_s = max(self.now_s, min(due_s, self._wall_s()))
        return ready

    def _wall_s(self) -> float:
        return (time.monotonic() - self._zero_at_s) * self._pace


class _Job:
    """A blocking call on its own thread, which runs only while the loop waits for it."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self._to_thread: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
        self._to_loop: SimpleQueue[tuple[Wait | None, float]] = SimpleQueue()
        self._resumed_at_s = 0.0
        self.result: Any = None
        self.error: BaseException | None = None
        threading.Thread(target=self._run, args=(call,), daemon=True).start()

    async def resume(
        self, value: Any, error: BaseException | None, patience_s: float | None
    ) -> tuple[Wait | None, float]:
        """Runs until it waits or ends. Returns what it waits for, and the CPU time it used.

        After `patience_s` of real time, the loop goes on beside it.
        """
        self._to_thread.put((value, error))
        with suppress(Empty):
            return self._to_loop.get(timeout=patience_s)
        while self._to_loop.empty():
            await asyncio.sleep(POLL_S)
        return self._to_loop.get()

    def give_way(self, wait: Wait | None) -> Any:
        self._to_loop.put((wait, time.thread_time() - self._resumed_at_s))
        return self._await_turn() if wait else None

    def _await_turn(self) -> Any:
        value, error = self._to_thread.get()
        self._resumed_at_s = time.thread_time()
        if error:
            raise error
        return value

    def _run(self, call: Callable[[], Any]) -> None:
        _worker.job = self
        try:
            self._await_turn()
            self.result = call()
        except BaseException as error:
            self.error = error
        self.give_way(None)


class SimulatedLoop(asyncio.SelectorEventLoop):
    """With a `slowdown`, workers' computing takes that many times its real CPU time.

    With a `pace`, at most that many simulated seconds pass in a real one.
    """

    def __init__(self, slowdown: float = 0.0, pace: float | None = None) -> None:
        self._skipping = _SkippingSelector() if pace is None else _PacedSelector(pace)
        super().__init__(self._skipping)
        # Timers this near count as due. Windows' own 16 ms would change the game.
        self._clock_resolution = 1e-9
        self._slowdown, self._is_paced = slowdown, pace is not None
        self._turns: WeakKeyDictionary[Any, asyncio.Lock] = WeakKeyDictionary()
        self._jobs: set[asyncio.Task[Any]] = set()
        self.computing_s = 0.0

    def time(self) -> float:
        return self._skipping.now_s

    def spend(self, seconds: float) -> None:
        """As a call that blocks the loop does."""
        self._skipping.now_s += seconds

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Any:  # type: ignore[override]
        """Like a pool of one thread per executor: a call that has begun cannot be cancelled."""
        job = self.create_task(self._drive(executor, lambda: func(*args)))
        self._jobs.add(job)
        job.add_done_callback(self._forget)
        return asyncio.shield(job)

    def _forget(self, job: asyncio.Task[Any]) -> None:
        self._jobs.discard(job)
        if not job.cancelled():
            job.exception()  # as in a pool, a failure that nobody waits for is dropped quietly

    async def _drive(self, executor: Any, call: Callable[[], Any]) -> Any:
        async with self._turns.setdefault(executor or self, asyncio.Lock()):
            job = _Job(call)
            # Only the default executor is sure to touch no simulated device.
            patience_s = PATIENCE_S if self._is_paced and executor is None else None
            value, error = None, None
            while True:
                wait, cpu_s = await job.resume(value, error, patience_s)
                self.computing_s += cpu_s
                value, error = None, None
                try:
                    await asyncio.sleep(cpu_s * self._slowdown)
                    if wait is None:
                        break
                    value = await wait()
                except BaseException as failure:  # cancellation too, so that the thread ends
                    if wait is None:
                        raise
                    error = failure
        if job.error:
            raise job.error
        return job.result


def block_on(wait: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
    """From a worker thread: waits, in simulated time, for a coroutine run on the loop."""
    result: Result = _worker.job.give_way(wait)
    return result


def simulate(
    main: Coroutine[Any, Any, Result], slowdown: float = 0.0, pace: float | None = None
) -> Result:
    with asyncio.Runner(loop_factory=lambda: SimulatedLoop(slowdown, pace)) as runner:
        return runner.run(main)


def now_s() -> float:
    return asyncio.get_running_loop().time()
