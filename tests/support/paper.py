"""The real controller at the level of events: its eyes and arm work a table made of data."""

import asyncio
import math
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache

from ttt_pi.config import Config
from ttt_pi.control.controller import Controller
from ttt_pi.control.events import Code, Event, EventName, NeedsHelpError
from ttt_pi.control.game_writer import GameWriter
from ttt_pi.control.menu import Menu
from ttt_pi.control.robot import Robot
from ttt_pi.control.signals import Signals
from ttt_pi.control.table.view import SeenPiece, TableView
from ttt_pi.game.colour import Colour
from ttt_pi.game.player import Level
from ttt_pi.game.rules import Game
from ttt_pi.motion.layout import Layout
from ttt_pi.sim.referees import soak
from ttt_pi.words import Message

LAYOUT = Layout()
CENTRES = tuple(LAYOUT.cell_centres())
RESTING = (*soak.RESTING, "choosing", "await_choice")


class PaperTable:
    """Stands in for both the eyes and the arm."""

    def __init__(self, layout=LAYOUT):
        self.layout = self.game = None
        self.carried = []
        self.mishaps = []  # each replaces one transfer
        self.is_moving = self.is_powered = self.is_slowed = self.rotation_assumed = False
        self.is_obstructed = False  # until it is cleared, or accepted as part of the table
        self.rotation_deg = 44.0
        self._lay(layout)

    def use_setup(self, setup):
        is_new = setup.layout != self.layout
        self._lay(setup.layout)
        if is_new and setup.game.has_kinds:
            self.use_set(setup.game)

    def _lay(self, layout):
        if layout != self.layout:
            self.layout, self.centres, self.game = layout, tuple(layout.cell_centres()), None
            self.set("." * len(self.centres))

    def use_set(self, game, cells=None):
        """A set whose pieces differ. What is not on the board stands beside it."""
        self.game, opening = game, game.start().cells
        cells = cells or opening
        self.pieces = [
            SeenPiece(game.colour_of(letter), self.centres[cell], cell, letter)
            for cell, letter in enumerate(cells)
            if letter != "."
        ]
        for letter in (Counter(opening.replace(".", "")) - Counter(cells)).elements():
            colour = game.colour_of(letter)
            self.pieces.append(SeenPiece(colour, self.free_place(colour), letter=letter))

    def free_place(self, colour):
        return next(
            place
            for place in self.layout.spare_places(colour)[::-1]
            if all(math.dist(place, p.at_mm) > self.layout.piece_diameter_mm for p in self.pieces)
        )

    @property
    def letters(self):
        standing = {piece.cell: piece.letter for piece in self.pieces}
        return "".join(standing.get(cell, ".") for cell in range(len(self.centres)))

    def set(self, cells):
        if self.game:
            self.use_set(self.game, cells)
            return
        self.pieces = [
            SeenPiece(Colour(p), self.centres[c], c) for c, p in enumerate(cells) if p != "."
        ]
        for colour in Colour:
            places = self.layout.spare_places(colour)[cells.count(colour) :]
            self.pieces += [SeenPiece(colour, place) for place in places]

    @property
    def cells(self):
        on_board = {piece.cell: piece.colour for piece in self.pieces}
        return "".join(on_board.get(cell, ".") for cell in range(len(self.centres)))

    def put(self, piece, at_mm, cell):
        index = self.pieces.index(piece)
        self.pieces[index] = replace(self.pieces[index], at_mm=at_mm, cell=cell)

    async def wait_until_clear(self, on_sheet=False):
        if self.is_obstructed:
            await asyncio.sleep(6)
            raise NeedsHelpError(Code.HAND_IN_THE_WAY, Message("safety.in_the_way"))

    async def look(self):
        await asyncio.sleep(0.1)
        await self.wait_until_clear()
        sides_only = tuple(replace(piece, letter="") for piece in self.pieces)
        return TableView(
            self.cells, self.centres, sides_only, self.rotation_deg, self.rotation_assumed
        )

    async def changes(self, known):
        while True:
            await asyncio.sleep(0.5)
            if self.cells != known:
                yield (known := self.cells)

    async def carry(self, transfer, view):
        self.is_moving = self.is_powered = True
        try:
            await asyncio.sleep(2)
        finally:
            self.is_moving = False
        self.carried.append(transfer)
        if self.mishaps:
            self.mishaps.pop(0)(transfer)
        elif transfer.piece in self.pieces:
            self.put(transfer.piece, transfer.to_mm, transfer.to_cell)

    def switch_off(self):
        self.is_powered = False

    def accept_table(self):
        self.is_obstructed = False

    def number_as(self, rotation_deg, is_assumed):
        if abs(rotation_deg - self.rotation_deg) == 180:
            self.half_turn()
        self.rotation_deg, self.rotation_assumed = rotation_deg, is_assumed

    def half_turn(self):
        """Numbers the cells from the other end."""
        last, self.centres = len(self.centres) - 1, self.centres[::-1]
        self.pieces = [p if p.cell is None else replace(p, cell=last - p.cell) for p in self.pieces]

    async def is_still_parked(self):
        return True

    def adapt(self, view):
        return view

    def why_unreachable(self, point_mm, view=None): ...

    def learn_from_landing(self, landed_mm): ...

    def recall_rotation(self): ...

    def start_afresh(self): ...

    async def check(self): ...

    async def park_unwatched(self): ...

    async def park(self): ...


class PaperJournal:
    def __init__(self):
        self.games = {}

    def save(self, game):
        self.games[game.key] = game

    def latest(self, count=1):
        return list(self.games.values())[::-1][:count]


@cache
def _player(game, level):
    return game.player(level)


class PaperRobot:
    def __init__(self, table=None, journal=None, hands_free=False, config=None, **parts):
        self.table, self.journal = table or PaperTable(), journal or PaperJournal()
        self.robot = Robot(
            eyes=self.table,
            arm=self.table,
            signals=Signals(None),
            calibrator=None,
            game_writer=GameWriter(self.journal),
            menu=Menu((config or Config()).setups, Game.TICTACTOE, Level.PERFECT, {}),
            hands_free=hands_free,
            **{"player_for": _player} | parts,
        )
        self.controller = Controller(self.robot)
        self.visited = []
        self.controller.runner.listeners.append(lambda step: self.visited.append(step.after))

    @property
    def state(self):
        return self.controller.runner.state

    @property
    def is_done(self):
        return "green" in self.robot.signals.lit

    def post(self, name, **details):
        self.controller.runner.post(Event(EventName(name), **details))

    async def send(self, *names, **details):
        for name in names:
            self.post(name, **details)
            await self.rest()

    async def rest(self):
        async with asyncio.timeout(300):
            await asyncio.sleep(0.01)
            while self.state not in RESTING:
                await asyncio.sleep(0.5)

    async def show(self, cells):
        """The person leaves the board like this, and presses GO."""
        self.table.set(cells)
        await self.send("go")

    async def close(self):
        self.robot.signals.close()
        await self.robot.game_writer.aclose()


@asynccontextmanager
async def paper_robot(**options):
    paper = PaperRobot(**options)
    running = asyncio.create_task(paper.controller.runner.run())
    await paper.rest()
    yield paper
    running.cancel()
    await paper.close()
