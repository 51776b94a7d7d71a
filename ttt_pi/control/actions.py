"""The chart's actions. Each is over at once; whatever takes time is an activity."""

import asyncio
import time
import uuid
from dataclasses import replace

from ttt_pi.control import phrases, signals
from ttt_pi.control.errand import TRIES, Errand
from ttt_pi.control.events import Code, Event, Trouble
from ttt_pi.control.jobs import Game, Placing, Review, Showing
from ttt_pi.control.orders import Order, PlacePieces, PlayGame, ShowBoards
from ttt_pi.control.robot import Robot
from ttt_pi.control.signals import HIGH, LOW, MIDDLE, TOP, Cue, counted
from ttt_pi.game.colour import EMPTY, Colour
from ttt_pi.game.player import Level
from ttt_pi.hardware.pins import Lamp
from ttt_pi.records.journal import Progress, StoredGame


class _Speaker:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._menu = robot.menu

    def _say(self, cue: Cue, message: str) -> None:
        self._robot.signals.show(cue)
        self._robot.message = message


class _MenuActions(_Speaker):
    def show_menu(self, _: Event) -> None:
        self._menu.reset_choices()
        self._say(signals.QUIET, "MODE chooses, GO starts.")

    def next_mode(self, _: Event) -> None:
        self._menu.next_mode()
        mode = self._menu.mode
        self._say(counted((Lamp.BLUE,), MIDDLE, mode), f"Mode {mode.value}: {mode.name.lower()}.")

    def choose_game(self, event: Event) -> None:
        self._robot.choose_game(event.game or self._menu.following_game)
        game, size = self._menu.game, self._menu.layout.grid.rows
        number = list(self._menu.setups).index(game) + 1
        cue = counted((Lamp.BLUE, Lamp.YELLOW), LOW, number)
        self._say(cue, f"Game {number}: {game}, {size} × {size}.")

    def next_level(self, _: Event) -> None:
        self._menu.next_level()
        number = list(Level).index(self._menu.level) + 1
        self._say(counted((Lamp.BLUE, Lamp.YELLOW), TOP, number), f"Level: {self._menu.level}.")

    def next_first_square(self, _: Event) -> None:
        self._menu.next_first_cell()
        number = self._menu.first_cell + 1
        self._say(counted((Lamp.YELLOW,), MIDDLE, number), f"First square: {number}.")

    def next_spare(self, _: Event) -> None:
        self._menu.next_spare()
        number = self._menu.choice.spare
        self._say(counted((Lamp.BLUE,), TOP, number), f"Spare: {number or 'any'}.")

    def begin_choices(self, _: Event) -> None:
        self._menu.begin_choices()
        self._show_choice()

    def switch_colour(self, _: Event) -> None:
        self._menu.switch_colour()
        self._show_choice()

    def next_cell(self, _: Event) -> None:
        self._menu.next_cell()
        self._show_choice()

    def confirm_choice(self, _: Event) -> None:
        self._menu.confirm()
        self._show_choice()

    def _show_choice(self) -> None:
        choice = self._menu.choice
        lamp, pitch = (Lamp.BLUE, LOW) if choice.colour is Colour.BLACK else (Lamp.YELLOW, HIGH)
        message = (
            f"Piece {len(self._menu.confirmed) + 1}: {choice.colour.word} to {choice.cell + 1}?"
        )
        self._say(counted((lamp,), pitch, choice.cell + 1, repeats=True), message)


class _JobActions(_Speaker):
    def begin_job(self, event: Event) -> None:
        self._begin(event.order or self._menu.order)

    def take_back(self, _: Event) -> None:
        assert isinstance(self._robot.job, Game)
        self._robot.errand = self._robot.job.take_back()

    def note_jog(self, event: Event) -> None:
        self._robot.jog = event.jog
        self._say(signals.BUSY, "Jogging. Hold MODE to leave.")

    def finish_game(self, _: Event) -> None:
        self._close_game(Progress.FINISHED)

    def drop_job(self, _: Event) -> None:
        self._close_game(Progress.ABANDONED)
        self._robot.job = self._robot.errand = None

    def _close_game(self, progress: Progress) -> None:
        job = self._robot.job
        if isinstance(job, Game) and job.record.progress is Progress.PLAYING:
            job.record = replace(job.record, progress=progress)
            self._robot.scribe.note(job.record)

    def forget_table(self, _: Event) -> None:
        self._robot.eyes.start_afresh()

    def begin_clearing(self, _: Event) -> None:
        self._begin(ShowBoards((EMPTY * self._menu.layout.grid.cell_count,)))

    def accept_move(self, _: Event) -> None:
        job, move = self._robot.job, self._robot.review.move
        if isinstance(job, Game) and move is not None:
            job.accept(move)

    def begin_errand(self, event: Event) -> None:
        assert self._robot.job is not None
        self._robot.errand = self._robot.job.errand_for(event.cell)

    def begin_repair(self, _: Event) -> None:
        assert self._robot.job is not None
        self._robot.errand = self._robot.job.errand_for(None)
        self._say(signals.REPAIR, "That is not how the pieces stood. Putting them back.")

    def renew_tries(self, _: Event) -> None:
        if self._robot.errand:
            self._robot.errand.renew()

    def end_errand(self, _: Event) -> None:
        self._robot.errand = None
        self._say(replace(signals.BUSY, tune=()), "")

    def flip_turn(self, _: Event) -> None:
        view = self._robot.view
        assert view is not None
        self._robot.eyes.flip_turn()
        quarter_turn_deg = -90 if view.angle_deg > 0 else 90
        self._robot.view = replace(view, angle_deg=view.angle_deg + quarter_turn_deg)

    def accept_turn(self, _: Event) -> None:
        self._robot.eyes.accept_turn()

    def relax_arm(self, _: Event) -> None:
        self._robot.arm.switch_off()

    make_safe = relax_arm

    def _begin(self, order: Order) -> None:
        robot, layout = self._robot, self._menu.layout
        robot.errand, robot.review = None, Review()
        match order:
            case PlacePieces(choices):
                robot.job = Placing(choices, layout)
            case ShowBoards(boards):
                robot.job = Showing(boards, layout)
            case PlayGame():
                record = StoredGame(
                    *(uuid.uuid4().hex, time.time(), robot.rules, order.robot, order.level),
                    moves=order.moves,
                    given=len(order.moves),
                    black_name=order.black_name,
                    white_name=order.white_name,
                )
                robot.job = robot.game_from(record, order.first_cell)
                if order.moves or order.sets_up:
                    robot.errand = Errand(robot.job.position.cells, layout)


class _SignalActions(_Speaker):
    def start_clock(self, _: Event) -> None:
        self._robot.started_at_s = asyncio.get_running_loop().time()
        self._robot.move_time_s = None

    def light_done(self, _: Event) -> None:
        self._robot.move_time_s = asyncio.get_running_loop().time() - self._robot.started_at_s
        self._robot.signals.set_done(True)

    def douse_done(self, _: Event) -> None:
        self._robot.signals.set_done(False)

    def signal_busy(self, _: Event) -> None:
        self._say(signals.BUSY, "")

    def signal_realigning(self, _: Event) -> None:
        self._say(signals.BUSY, "The camera or a horn has moved. Finding the arm again.")

    def signal_your_turn(self, _: Event) -> None:
        how = "" if self._robot.hands_free else " Move, then press GO."
        self._say(signals.YOUR_TURN, f"Your turn.{how}")

    def signal_result(self, _: Event) -> None:
        job = self._robot.job
        assert isinstance(job, Game)
        assert job.position.outcome is not None
        winner, robot = job.position.outcome.winner, job.record.robot
        if winner is None:
            cue, result = signals.DRAW, "A draw."
        else:
            cue = signals.ROBOT_WON if winner in robot else signals.ROBOT_LOST
            result = "The robot wins." if winner in robot else "You win."
            result = result if len(robot) == 1 else f"{winner.word.capitalize()} wins."
        self._say(cue, f"{result} GO clears the board.")

    def offer_game(self, _: Event) -> None:
        job, view = self._robot.job, self._robot.view
        assert isinstance(job, Game)
        cells = job.position.cells
        wanted = phrases.position(self._menu.layout.grid, cells, view.cells if view else None)
        table = f"The arm will set the board to {wanted}."
        if view and view.cells == cells:
            table = "The board is as it was."
        self._say(
            signals.OFFER,
            f"A game was cut short. {table} Take any piece off the tool. "
            "GO goes on; hold MODE to give up.",
        )

    def signal_stopped(self, _: Event) -> None:
        self._say(signals.STOPPED, "Stopped. GO goes on; hold MODE to give up.")

    def show_assumed_turn(self, _: Event) -> None:
        assert self._robot.view is not None
        is_anticlockwise = self._robot.view.angle_deg > 0
        cue = signals.TURNED_ANTICLOCKWISE if is_anticlockwise else signals.TURNED_CLOCKWISE
        corner = "left" if is_anticlockwise else "top"
        self._say(cue, f"Is cell 1 the {corner} corner? GO: yes. SQUARE: no.")

    def note_trouble(self, event: Event) -> None:
        self._robot.trouble = event.trouble

    def note_unexplained(self, _: Event) -> None:
        self._robot.trouble = self._robot.review.trouble

    def note_no_move(self, _: Event) -> None:
        self._robot.trouble = Trouble(Code.NO_MOVE, "There is no new piece. Move, then press GO.")

    def note_out_of_tries(self, _: Event) -> None:
        self._robot.trouble = Trouble(
            Code.PIECE_ASTRAY,
            f"{TRIES} tries have not put the piece down well. Check the tool and the pieces, or "
            "calibrate again. GO tries once more.",
        )

    def signal_trouble(self, _: Event) -> None:
        trouble = self._robot.trouble
        assert trouble is not None
        pitch = TOP if trouble.code.is_fault else LOW
        cue = counted((Lamp.RED,), pitch, trouble.code, repeats=True)
        self._say(cue, trouble.message)


class _CalibrationActions(_Speaker):
    def begin_calibration(self, _: Event) -> None:
        self._robot.own_calibrator.begin()

    def end_calibration(self, _: Event) -> None:
        self._robot.own_calibrator.end()

    def ask_for_sheet(self, _: Event) -> None:
        self._say(signals.YOUR_TURN, "Clear the table, lay the calibration sheet, then press GO.")

    def ask_for_piece(self, _: Event) -> None:
        self._say(
            signals.YOUR_TURN, "Put one black piece in the middle of the sheet, then press GO."
        )

    def signal_verdict(self, _: Event) -> None:
        calibrator = self._robot.own_calibrator
        cue = signals.CALIBRATION_PASSED if calibrator.passed else signals.CALIBRATION_FAILED
        self._say(cue, calibrator.verdict)


class Actions(_MenuActions, _JobActions, _SignalActions, _CalibrationActions):
    """Every action that the chart may name."""
