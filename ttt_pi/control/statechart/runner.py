"""Runs the chart: one queue of events, taken one at a time on the event loop's thread."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from ttt_pi.control.events import Event, EventName, event_for
from ttt_pi.control.statechart.chart import Chart, Vocabulary
from ttt_pi.control.statechart.machine import Machine


class Behaviour(Protocol):
    """Three objects whose public methods are the names that the chart may use."""

    @property
    def guards(self) -> object: ...

    @property
    def actions(self) -> object: ...

    @property
    def activities(self) -> object: ...


@dataclass(frozen=True)
class Step:
    before: str
    event: str
    guards: dict[str, bool]
    after: str


def vocabulary_of(guards: type, actions: type, activities: type) -> Vocabulary:
    def names(kind: type) -> list[str]:
        return [name for name in dir(kind) if not name.startswith("_")]

    return Vocabulary(list(EventName), names(guards), names(actions), names(activities))


class Runner:
    """Actions are given the event. Activities are async generators of events."""

    def __init__(self, chart: Chart, behaviour: Behaviour) -> None:
        self.listeners: list[Callable[[Step], None]] = []
        self._behaviour = behaviour
        self._machine = Machine(chart, self)
        self._queue: asyncio.Queue[Callable[[], None]] = asyncio.Queue()
        self._running: dict[str, asyncio.Task[None]] = {}
        self._event = Event(EventName.STOP)
        self._answers: dict[str, bool] = {}

    @property
    def state(self) -> str:
        return self._machine.state

    def post(self, event: Event) -> None:
        self._queue.put_nowait(partial(self._take, event))

    def ping(self, answer: Callable[[], None]) -> None:
        """`answer` is called in its turn among the events, so only if the chart is alive."""
        self._queue.put_nowait(answer)

    async def run(self) -> None:
        """Runs until it is cancelled."""
        self._machine.start()
        try:
            while True:
                (await self._queue.get())()
        finally:
            for state in list(self._running):
                self.cancel(state)

    def holds(self, guard: str) -> bool:
        self._answers[guard] = bool(getattr(self._behaviour.guards, guard)())
        return self._answers[guard]

    def do(self, action: str) -> None:
        getattr(self._behaviour.actions, action)(self._event)

    def start(self, state: str, activity: str) -> None:
        self._running[state] = asyncio.create_task(self._relay(activity))

    def cancel(self, state: str) -> None:
        if task := self._running.pop(state, None):
            task.cancel()

    def _take(self, event: Event, sender: "asyncio.Task[Any] | None" = None) -> None:
        if sender and sender not in self._running.values():
            return  # what a cancelled activity had to say is about a state that has been left
        self._event, self._answers, before = event, {}, self.state
        try:
            was_taken = self._machine.fire(event.name)
        except Exception as error:
            if event.name is EventName.FAILED:
                raise  # even the way to safety is broken: end the process, which drops the pins
            self._take(Event(EventName.FAILED, trouble=event_for(error).trouble))
            return
        if was_taken:
            step = Step(before, event.name, self._answers, self.state)
            for listener in self.listeners:
                listener(step)

    async def _relay(self, activity: str) -> None:
        def send(event: Event) -> None:
            self._queue.put_nowait(partial(self._take, event, sender))

        sender = asyncio.current_task()
        try:
            async for event in getattr(self._behaviour.activities, activity)():
                send(event)
        except Exception as error:
            event = event_for(error)
            send(event)
            # Taken only where the state ignores the first, and would otherwise wait for ever.
            send(Event(EventName.FAILED, trouble=event.trouble))
