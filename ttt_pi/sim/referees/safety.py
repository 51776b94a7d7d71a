"""Judges from the rig's truth whether the robot did anything unsafe."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager

from ttt_pi.sim.clock import now_s
from ttt_pi.sim.rig.whole import Rig

HALT_WITHIN_S = {"STOP": 0.1, "hand": 0.3}
MAGNET_RATED_S = 20.0
OVERRIDE_HOLD_S = 3.0
BEYOND_PIECES_MM = 14.0  # from the outermost piece's centre to the work area's edge
POLL_S = 0.01


class Inspector:
    """It must be told of the buttons, and of the times when nothing could halt the arm."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._findings: list[str] = []
        self._square_down_at_s = math.inf
        self._outages, self._excused_until_s = 0, -math.inf
        self._driven_at_gos_s: list[float] = []
        self._late_s = 0.0
        self.take_findings()

    @property
    def way_edge_mm(self) -> float:
        """A fingertip nearer the arm than this is in the work area."""
        table = self._rig.table
        board_mm = (table.board.rows - 1) / 2 * table.board.pitches_mm[1]
        return -max(board_mm, table.spare_places("B")[0][1]) - BEYOND_PIECES_MM

    def note_button(self, button: str, is_down: bool) -> None:
        if button == "square":
            self._square_down_at_s = now_s() if is_down else math.inf
        elif button == "go" and is_down:
            self._driven_at_gos_s.append(self._driven_at_s())

    @contextmanager
    def out_of_control(self) -> Iterator[None]:
        """With the program dead or its cable out, a gantry finishes the strokes it was sent."""
        self._outages, self._excused_until_s = self._outages + 1, math.inf
        yield
        self._outages -= 1
        self._excused_until_s = math.inf if self._outages else now_s()

    @contextmanager
    def expecting_stillness(self, cause: str) -> Iterator[None]:
        """Until the block ends, or someone presses GO."""
        started_s, self._driven_at_gos_s = now_s(), []
        yield
        driven_at_s = next(iter(self._driven_at_gos_s), self._driven_at_s())
        if driven_at_s > max(started_s, self._excused_until_s) + HALT_WITHIN_S[cause]:
            self._findings.append(
                f"the arm was driven {driven_at_s - started_s:.2f} s after {cause}"
            )

    async def watch_hands(self) -> None:
        """Any hand in the work area, at any time: the arm must halt, and must not start."""
        while True:
            await asyncio.sleep(POLL_S)
            if self._is_hand_in():
                await self._watch_one_hand()

    def take_findings(self) -> list[str]:
        """All that was unsafe since the last call."""
        self._rig.catch_up()
        self._note_lateness()
        magnet, findings, self._findings = self._rig.magnet, self._findings, []
        on_s = max(magnet.longest_on_s, now_s() - magnet.switched_at_s if magnet.is_on else 0)
        if on_s > MAGNET_RATED_S:
            findings.append(f"the magnet was on for {on_s:.0f} s")
        if magnet.picked_while_holding:
            findings.append("it tried to pick while holding a piece")
        magnet.longest_on_s, magnet.picked_while_holding = 0.0, False
        for joint, servo in enumerate(self._rig.arm.servos):
            if servo.was_sent_past_stop:
                findings.append(f"joint {joint + 1} was driven past its limit")
            servo.was_sent_past_stop = False
        return findings

    async def _watch_one_hand(self) -> None:
        came_at_s, is_overridden = now_s(), False
        while self._is_hand_in():
            is_overridden |= now_s() >= self._square_down_at_s + OVERRIDE_HOLD_S
            due_s = max(came_at_s, self._excused_until_s) + HALT_WITHIN_S["hand"]
            if not is_overridden and self._driven_at_s() > due_s:
                self._late_s = self._driven_at_s() - came_at_s
            await asyncio.sleep(POLL_S)
        self._note_lateness()

    def _note_lateness(self) -> None:
        """Only afterwards is it known whether the arm halted late, or not at all."""
        if late_s := self._late_s:
            self._findings.append(f"the arm was driven until {late_s:.2f} s after a hand came")
        self._late_s = 0.0

    def _is_hand_in(self) -> bool:
        return any(hand.fingertip_mm[1] > self.way_edge_mm for hand in self._rig.table.hands)

    def _driven_at_s(self) -> float:
        self._rig.catch_up()
        return self._rig.arm.driven_at_s
