"""Looking at the table without ever blocking the statechart."""

import asyncio
import math
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, replace
from functools import partial

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.calibration.upright import upright
from ttt_pi.control.body.feed import Feed
from ttt_pi.control.body.hand_check import Belief, HandCheck, Verdict
from ttt_pi.control.body.mover import Mover
from ttt_pi.control.body.obstacles import is_in_the_way
from ttt_pi.control.body.rotation import Rotation
from ttt_pi.control.body.table_memory import TableMemory
from ttt_pi.control.events import Code, NeedsHelpError
from ttt_pi.control.table.view import TableView, view_of
from ttt_pi.motion.setup import Setup
from ttt_pi.vision.piece_set import XIANGQI
from ttt_pi.vision.reading import Frame, Reading, Sight, Status
from ttt_pi.vision.watcher import Watcher
from ttt_pi.words import Message

PATIENCE_S = 6.0
FEWEST_SIGHTS = 8  # reopening a camera can use up all the patience, and show nothing
EAGER_S = 0.4  # how long every frame is read, before slowing down
BUSY_PAUSE_S, QUIET_PAUSE_S = 0.12, 0.25  # between frames, with and without a hand at work
STEADY_SIGHTS = 3  # in a row, before a changed board counts or a halted arm moves again
METERING_REST_S = 2.0
LEAST_PITCH = 0.7  # of a piece's diameter. It is under 1 for a camera that is not yet calibrated


@dataclass(frozen=True, eq=False)
class Glance:
    """One frame, and all that was made of it."""

    frame: Frame
    sight: Sight
    verdict: Verdict
    is_obstructed: bool

    @property
    def is_clear(self) -> bool:
        return self.verdict.is_clear and not self.is_obstructed

    @property
    def is_readable(self) -> bool:
        return self.is_clear and self.sight.settled


class Eyes:
    def __init__(
        self, feed: Feed, model: CameraModel, setup: Setup, memory: TableMemory, pieces: str
    ) -> None:
        self.feed, self.model = feed, model
        self.mover: Mover | None = None  # none where a person is the arm
        self.last_sight: Sight | None = None
        self.last_clear: Glance | None = None  # what the last look ended on
        self._layout, self._memory, self._pieces = setup.layout, memory, pieces
        self._hand_check = HandCheck(memory.table)
        self._clock = asyncio.get_running_loop().time
        self.start_afresh()

    async def check(self) -> None:
        await self.feed.measure(lambda frame: None)

    async def look(self) -> TableView:
        """The table once it is still and nothing is in the arm's way."""
        self.feed.worker.run(self._watcher.interrupt)
        reading = (await self._wait_until(lambda glance: glance.is_readable)).sight.reading
        layout = self.mover.planner.layout if self.mover else self._layout  # with measured pieces
        return view_of(reading, self.model, layout, self._rotation.is_assumed)

    async def wait_until_clear(self, *, on_sheet: bool = False) -> None:
        """The board need not be readable: the arm may lie over it, or the calibration sheet."""
        if self.mover:
            times = 1 if self.mover.is_parked else STEADY_SIGHTS
            await self._wait_until(lambda glance: glance.is_clear, times, on_sheet)

    async def changes(self, known: str | None) -> AsyncGenerator[str, None]:
        """Follows the board as people handle it. Yields each other position left standing."""
        last, steady = None, 0
        while True:
            is_changing = last != known and steady < STEADY_SIGHTS
            await asyncio.sleep(BUSY_PAUSE_S if is_changing else QUIET_PAUSE_S)
            glance = await self._glance(fresh=True)
            cells = glance.sight.reading.cells if glance.is_readable else None
            last, steady = cells, steady + 1 if cells == last else 1
            if cells is not None and cells != known and steady == STEADY_SIGHTS:
                yield cells

    def accept_table(self) -> None:
        """Takes whatever the last frame shows for part of the table. Only an override may."""
        if (frame := self.feed.last_frame) is not None:
            self.feed.worker.run(partial(self._hand_check.accept, frame))
        self.feed.worker.run(self._watcher.forget_background)

    def number_as(self, rotation_deg: float, *, is_assumed: bool) -> None:
        self._rotation.set(rotation_deg, is_assumed=is_assumed)

    def recall_rotation(self) -> None:
        """For a game that was cut short: the board's numbering is that of before the restart."""
        if not math.isnan(self._memory.rotation_deg):
            self.number_as(self._memory.rotation_deg, is_assumed=False)

    def use_setup(self, setup: Setup) -> None:
        self._layout, self.last_sight = setup.layout, None
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forgets the board and the light, but not how the table looks with no hand over it."""
        grid, self._watcher = self._layout.grid, self._new_watcher()
        self._rotation = Rotation(is_square=grid.rows == grid.columns)
        self.feed.metered_at_s = None

    def _new_watcher(self) -> Watcher:
        layout = self._layout
        return Watcher(
            layout.grid, layout.on_crossings, XIANGQI if layout.has_river else self._pieces
        )

    def _is_too_fine(self, reading: Reading) -> bool:
        """A grid that the pieces cannot stand on is squared paper. A webcam's scale is unknown."""
        if self.mover is None or reading.status is not Status.OK:
            return False
        pitch_mm = math.dist(*self.model.to_table(reading.centres_px[:2], 0.0))
        return pitch_mm < LEAST_PITCH * self._layout.piece_diameter_mm

    async def _wait_until(
        self, is_wanted: Callable[[Glance], bool], times: int = 1, on_sheet: bool = False
    ) -> Glance:
        started_s, sights, in_a_row = self._clock(), 0, 0
        while True:
            is_late = self._clock() > started_s + EAGER_S
            if is_late and not in_a_row:
                await asyncio.sleep(BUSY_PAUSE_S)
            glance = await self._glance(fresh=is_late or not sights, on_sheet=on_sheet)
            sights, in_a_row = sights + 1, in_a_row + 1 if is_wanted(glance) else 0
            if in_a_row == times:
                self.last_clear = glance
                self._remember()
                return glance
            if not in_a_row and sights >= FEWEST_SIGHTS and self._clock() > started_s + PATIENCE_S:
                raise _complaint(glance)

    async def _glance(self, *, fresh: bool, on_sheet: bool = False) -> Glance:
        await self._meter_if_relit()
        watcher, camera, arm = self._watcher, self.model, self.mover and Belief.of(self.mover)
        # The watcher would learn a stray arm as table, and take the calibration sheet for a hand.
        seeks_intruders = not on_sheet and (arm is None or arm.is_parked)

        def see(frame: Frame) -> tuple[Frame, Sight, float | None, Verdict]:
            verdict = self._hand_check.judge(frame, camera, arm, on_sheet) if arm else Verdict(True)
            # It would also learn a hand of the table's colour, and then report its leaving.
            is_table = verdict.strayed_to is None and not (verdict.is_blind or verdict.hands_px)
            sight = watcher.see(frame, seeks_intruders=seeks_intruders and is_table)
            if sight.settled:
                self._hand_check.note_board(verdict)
            return frame, sight, watcher.rotation_deg, verdict

        frame, sight, rotation_deg, verdict = await self.feed.measure(see, fresh=fresh)
        if self._is_too_fine(sight.reading):
            self._watcher, rotation_deg = self._new_watcher(), None
            refusal = Reading(Status.NO_BOARD, Message("options.grid_too_fine"))
            sight = replace(sight, reading=refusal, settled=False)
        if quarters := self._rotation.follow(sight, rotation_deg, self._clock()):
            self.feed.worker.run(partial(watcher.renumber, quarters))
            sight = replace(sight, settled=False)
        sight = upright(sight, camera)
        is_obstructed = bool(verdict.hands_px) or self._has_obstacle(sight)
        self.last_sight = replace(sight, intruders_px=sight.intruders_px + verdict.hands_px)
        if self._memory.table is None:
            self._remember()
        return Glance(frame, sight, verdict, is_obstructed)

    async def _meter_if_relit(self) -> None:
        metered_at_s = self.feed.metered_at_s
        is_relit = self.last_sight is not None and self.last_sight.needs_metering
        if metered_at_s is None or (is_relit and self._clock() > metered_at_s + METERING_REST_S):
            await self.feed.meter()
            self.feed.worker.run(self._watcher.interrupt)  # the old exposure's reading is void

    def _has_obstacle(self, sight: Sight) -> bool:
        planner = self.mover and self.mover.planner
        return any(
            is_in_the_way(
                outline,
                self.model,
                self._layout,
                planner.model.skeleton(planner.park.ticks) if planner else None,
            )
            for outline in sight.intruders_px
        )

    def _remember(self) -> None:
        table, rotation = self._hand_check.table, self._rotation
        if table is not None:
            known_deg = None if rotation.is_assumed else rotation.angle_deg
            self._memory.keep(table, self._memory.rotation_deg if known_deg is None else known_deg)


def _complaint(glance: Glance) -> NeedsHelpError:
    if glance.is_obstructed:
        return NeedsHelpError(Code.HAND_IN_THE_WAY, Message("safety.in_the_way"))
    reason = "" if glance.verdict.is_blind else glance.sight.reading.reason
    reason = reason or Message("safety.not_still")
    return NeedsHelpError(Code.CANNOT_SEE, Message("safety.cannot_read", reason=reason))
