"""The chart's activities: work that takes time, and reports back with an event."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ttt_pi.control.buttons import LONG_HOLD_S
from ttt_pi.control.events import Code, Event, EventName, NeedsHelpError
from ttt_pi.control.looking import Looking
from ttt_pi.control.orders import SolvePuzzle
from ttt_pi.control.robot import Robot
from ttt_pi.control.table.jobs import Account, Turn
from ttt_pi.control.table.playing import Playing
from ttt_pi.control.table.transfers import Transfer
from ttt_pi.control.workers import alongside, in_background
from ttt_pi.errors import HardwareError, InputError
from ttt_pi.game.explain import Change
from ttt_pi.game.ladder import Level
from ttt_pi.words import Message, message_of

Events = AsyncIterator[Event]

HOLDING_S = 60.0  # a servo that holds a pose for long wears and heats
RECHECK_S = 2.0


class Activities:
    def __init__(self, robot: Robot) -> None:
        self._robot, self._looking = robot, Looking(robot)

    async def start_up(self) -> Events:
        """Recalls a game that was cut short, and tries the devices. Nothing moves."""
        robot = self._robot
        record = await robot.game_writer.unfinished_game()
        # A game whose board is no longer in the config stays in the history.
        is_playable = record and record.kind in (s.game for s in robot.menu.setups.values())
        if record and is_playable:
            robot.choose_game(record.kind.name)
            robot.eyes.recall_rotation()
            if not (robot.tracker.known.seen or record.arranging):
                # The last move may be half made, so pieces are traced from before it.
                robot.tracker.assume(record.positions[-2:][0].cells)
            robot.job = robot.playing(record)
            robot.goal = robot.job.goal_to_show()
        await robot.arm.check()
        await robot.eyes.check()
        yield Event(EventName.GAME_FOUND if is_playable else EventName.READY)

    async def compare_table(self) -> Events:
        robot = self._robot
        with suppress(NeedsHelpError):  # the arm may well be lying over the board
            robot.view = await robot.eyes.look()
            yield Event(EventName.COMPARED)
        async for _ in robot.eyes.changes(None):
            pass

    async def watch_table(self) -> Events:
        async for _ in self._robot.eyes.changes(self._known_cells()):
            yield Event(EventName.BOARD_CHANGED)

    async def watch_fault(self) -> Events:
        """Follows the board as well as the camera lets it, and says when a fault has gone."""
        async with alongside(self._keep_looking()):
            await self._until_mended()
        yield Event(EventName.MENDED)
        await self._keep_looking()

    async def keep_looking(self) -> Events:
        """A camera that fails is reported when the robot next needs it."""
        while True:
            with suppress(HardwareError):
                async for _ in self._robot.eyes.changes(None):
                    yield Event(EventName.BOARD_CHANGED)

    async def time_warning(self) -> Events:
        async with alongside(self._keep_looking()):
            await asyncio.sleep(LONG_HOLD_S)
        yield Event(EventName.STEP_DONE)

    async def confirm_clear(self) -> Events:
        await self._robot.arm.is_still_parked()
        await self._robot.eyes.wait_until_clear()
        yield Event(EventName.CLEAR)

    async def confirm_sheet_clear(self) -> Events:
        await self._robot.eyes.wait_until_clear(on_sheet=True)
        yield Event(EventName.CLEAR)

    async def park_arm(self) -> Events:
        await self._robot.arm.park()
        yield Event(EventName.PARKED)

    async def park_unwatched(self) -> Events:
        await self._robot.arm.park_unwatched()
        yield Event(EventName.PARKED)

    async def read_board(self) -> Events:
        if view := await self._looking.look():
            await self._looking.account_for(view)
        yield Event(EventName.SEEN if view else EventName.TURN_DOUBTFUL)

    async def find_puzzle(self) -> Events:
        robot, menu = self._robot, self._robot.menu
        try:
            puzzle = await in_background(lambda: robot.coach.next_puzzle(robot.game, menu.grade))
        except InputError as error:
            message = Message("common.sentence", text=message_of(error))
            raise NeedsHelpError(Code.UNACCOUNTED, message) from None
        yield Event(EventName.ORDER, order=SolvePuzzle(puzzle, menu.player))

    async def decide(self) -> Events:
        job = self._robot.job
        assert job is not None
        if isinstance(job, Playing):
            await self._settle_level(job)
            if swap := await self._looking.confirm(job.position.cells):
                self._robot.account = Account(Change.TAMPERED, tampering=swap)
                yield Event(EventName.SWAPPED)
                return
            if await job.is_refuted():
                yield Event(EventName.REFUTED)
                return
        await self._save_game()
        if job.turn is Turn.ROBOT:
            if isinstance(decision := await job.choose(), str):
                yield Event(EventName.CHOSEN, option=decision)
            else:
                yield Event(EventName.DECIDED, move=decision)
        elif job.turn is Turn.PERSONS_CHOICE:
            yield Event(EventName.PERSONS_CHOICE)
        else:
            yield Event(EventName.PERSONS_TURN if job.turn is Turn.PERSON else EventName.FINISHED)

    async def transfer_piece(self) -> Events:
        robot = self._robot
        assert robot.goal is not None
        assert robot.view is not None
        await self._save_game()
        if not await robot.arm.is_still_parked():
            yield Event(EventName.LOST_POSE)
            return
        if transfer := await self._next_transfer():
            robot.tracker.note(transfer)
            await robot.remember_pieces()
            robot.goal.begin(transfer, robot.view)
            await robot.arm.carry(transfer, robot.view)
        yield Event(EventName.MOVED)

    async def check_table(self) -> Events:
        robot = self._robot
        assert robot.goal is not None
        if not (view := await self._looking.look()):
            yield Event(EventName.TURN_DOUBTFUL)
            return
        wanted = robot.goal.with_early_reply(view.cells)
        if landed_mm := robot.goal.judge(await self._looking.identify(view, wanted)):
            robot.arm.learn_from_landing(landed_mm)
        is_done = not (await self._next_transfer() or await self._looking.confirm(wanted))
        await robot.remember_pieces()
        yield Event(EventName.PASSED if is_done else EventName.DIFFERS)

    async def jog_joint(self) -> Events:
        assert self._robot.jog is not None
        await self._robot.own_arm.jog(self._robot.jog)
        yield Event(EventName.STEP_DONE)

    async def rest_limit(self) -> Events:
        await asyncio.sleep(HOLDING_S)
        yield Event(EventName.STEP_DONE)

    async def realign(self) -> Events:
        await self._robot.own_calibrator.realign()
        yield Event(EventName.STEP_DONE)

    async def probe_joints(self) -> Events:
        await self._robot.own_calibrator.probe_joints()
        yield Event(EventName.STEP_DONE)

    async def survey(self) -> Events:
        await self._robot.own_calibrator.survey()
        yield Event(EventName.STEP_DONE)

    async def practise(self) -> Events:
        await self._robot.own_calibrator.practise()
        yield Event(EventName.STEP_DONE)

    async def examine(self) -> Events:
        await self._robot.own_calibrator.examine()
        yield Event(EventName.STEP_DONE)

    async def _keep_looking(self) -> None:
        async for _ in self.keep_looking():
            pass

    async def _until_mended(self) -> None:
        """Returns when a device that was silent answers. Nothing moves."""
        robot, trouble = self._robot, self._robot.trouble
        assert trouble is not None
        was_silent = trouble.is_cameras
        while trouble.code is Code.HARDWARE:
            try:
                await (robot.eyes.check() if trouble.is_cameras else robot.arm.check())
            except HardwareError:
                was_silent = True
                await asyncio.sleep(RECHECK_S)
            else:
                if was_silent:
                    return
                break
        await asyncio.Event().wait()

    async def _settle_level(self, job: Playing) -> None:
        """The record keeps the level that is really played, since the next choice rests on it."""
        if job.record.level is Level.ADAPTIVE and job.record.robot:
            level = await in_background(partial(self._robot.coach.level, job.record))
            job.record = replace(job.record, level=level)
            self._robot.announcer.say(Message("menu.level", level=level.words))

    async def _save_game(self) -> None:
        """A move is on the disk before the robot acts on it."""
        job = self._robot.job
        await self._robot.remember_pieces()
        if isinstance(job, Playing):
            await self._robot.game_writer.save(job.record)

    async def _next_transfer(self) -> Transfer | None:
        goal, view, arm = self._robot.goal, self._robot.view, self._robot.arm
        assert goal is not None
        assert view is not None
        why_unreachable = partial(arm.why_unreachable, view=view)
        return await in_background(lambda: goal.next_transfer(view, why_unreachable))

    def _known_cells(self) -> str | None:
        """The board that needs no answer: the one complained about, or else the game's own."""
        robot = self._robot
        if isinstance(robot.job, Playing) and not robot.account.trouble:
            return robot.job.appearance
        return robot.view.cells if robot.view else None
