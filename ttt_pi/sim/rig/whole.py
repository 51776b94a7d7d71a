"""A whole simulated rig, drawn from a seed. Make it inside a running `SimulatedLoop`."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ttt_pi.sim.clock import SimulatedLoop
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import random_room
from ttt_pi.sim.picture.scene import Scene, random_board
from ttt_pi.sim.rig.arm import Arm
from ttt_pi.sim.rig.builds import BUILDS, GantryBuild
from ttt_pi.sim.rig.camera import StandInPicamera2
from ttt_pi.sim.rig.claw import Claw
from ttt_pi.sim.rig.drawing import Drawing, TableSizes, XiangqiSizes
from ttt_pi.sim.rig.gantry import FIRMWARES, Gantry
from ttt_pi.sim.rig.home_made import home_made
from ttt_pi.sim.rig.magnet import PUMP_GRIP_S, PUMP_RELEASE_S, Magnet
from ttt_pi.sim.rig.mounting import furnished
from ttt_pi.sim.rig.pca9685 import Pca9685
from ttt_pi.sim.rig.pins import Header
from ttt_pi.sim.rig.sheet import joined_sheet, printed_at
from ttt_pi.sim.rig.table import Table, random_stone_table
from ttt_pi.sim.rig.wear import Wear, WearLevel, draw_wear
from ttt_pi.sim.rig.xiangqi_set import ordinary_sizes, random_river_board, random_set


@dataclass(frozen=True)
class RigSpec:
    seed: int = 0
    number: int = 0  # which of the seed's rigs
    wear: WearLevel = WearLevel.CHEAP
    arm: str = "scara"
    piece_diameter_mm: float = 22.0
    backlash_scale: float = 1.0
    stone_board: tuple[int, float] | None = None  # its size and pitch, in place of the contest's
    firmware: str | None = None  # a gantry's. By default GRBL and Marlin take turns
    drawing: Drawing | None = None  # someone's own sizes, in place of the arm's usual ones
    xiangqi: bool = False  # that game's set is on the table

    @property
    def gantry_firmware(self) -> str:
        return self.firmware or list(FIRMWARES)[self.number % len(FIRMWARES)]

    @property
    def has_magnet_on_firmware(self) -> bool:
        """Every other pair of gantries switches its magnet from the GPIO pin instead."""
        if self.drawing:
            return self.drawing.has_magnet_on_firmware
        return isinstance(BUILDS[self.arm], GantryBuild) and self.number % 4 < 2


class Rig:
    def __init__(self, spec: RigSpec, wear: Wear | None = None) -> None:
        """`wear` replaces the one that the seed draws."""
        self.spec, drawing = spec, spec.drawing
        parts, looks, chance, self.person_rng, workshop, shop = map(
            np.random.default_rng, np.random.SeedSequence([spec.seed, spec.number]).spawn(6)
        )
        self.build = drawing.resized(BUILDS[spec.arm]) if drawing else BUILDS[spec.arm]
        self.wear = draw_wear(spec.wear, self.build, parts, spec.backlash_scale)
        if spec.wear is WearLevel.HOME:
            self.wear = home_made(self.wear, self.build, workshop)
        self.wear = wear or self.wear
        is_worn = spec.wear is not WearLevel.NONE
        # What the builder knows of their xiangqi set, and the set itself.
        self.xiangqi_sizes = (drawing and drawing.xiangqi) or (
            ordinary_sizes(shop) if is_worn else XiangqiSizes()
        )
        self._set = random_set(shop, self.xiangqi_sizes, is_worn=is_worn)
        self._river_board = random_river_board(shop, self.xiangqi_sizes)
        self.table = self.xiangqi_table() if spec.xiangqi else self.table_for(None, looks)
        if spec.stone_board:
            self.table = self.table_for(spec.stone_board, looks)
        if self.build.is_wide:
            self.table.sheet = joined_sheet(parts if is_worn else None)
        self.table.sheet = printed_at(self.table.sheet, self.wear.sheet_print)
        self.table.gloss, self.table.has_mat = self.wear.gloss, self.wear.has_mat
        self.magnet = self._tool(chance)
        self.chip = Pca9685(self.wear.chip_clock_hz, self.catch_up)
        loop = asyncio.get_running_loop()
        if isinstance(loop, SimulatedLoop):
            self.chip.on_bits = lambda count: loop.spend(count / self.wear.bus_hz)
        self.arm: Arm | Gantry
        if isinstance(self.build, GantryBuild):
            self.arm = Gantry(self.build, self.wear, spec.gantry_firmware, self.magnet, chance)
            self.arm.firmware.on_tool.append(self._switch_magnet)
            self.chip.answers = False  # it has none
        else:
            self.arm = Arm(self.build, self.wear, self.magnet, chance)
        self.plugs: list[int | None] = list(range(len(self.arm.servos)))  # each servo's channel
        if drawing and self.plugs:
            self.plugs, self.chip.address = list(drawing.channels), drawing.address
        room = furnished(random_room(looks), self.build, self.table)
        self.picture_seed = int(looks.integers(2**31))
        renderer = Renderer(self.wear.optics, room, self.picture_seed)
        self.camera = StandInPicamera2(renderer, self.scene)
        self.camera.timing = self.wear.timing
        self.on_pins_changed: list[Callable[[], None]] = []
        self._clock = loop.time
        self.header = Header(self.catch_up, self._pins_changed)

    def table_for(self, stone_board: tuple[int, float] | None, rng: np.random.Generator) -> Table:
        """With a board of that size and pitch, or with None the contest's."""
        sizes = self.spec.drawing.table if self.spec.drawing else TableSizes()
        if stone_board:
            return random_stone_table(rng, *stone_board, sizes)
        pitch_mm, line_mm = (mm * self.wear.board_print for mm in (sizes.pitch_mm, sizes.line_mm))
        board = replace(random_board(rng), pitch_mm=pitch_mm, line_mm=line_mm)
        return Table(board, self.spec.piece_diameter_mm, sizes=sizes)

    def xiangqi_table(self) -> Table:
        """A builder whose tool is a magnet has bought pieces with steel cores."""
        pieces = replace(self._set, has_steel=not self.build.has_pump)
        sizes = self.spec.drawing.table if self.spec.drawing else TableSizes()
        return Table(self._river_board, pieces.sizes.piece_diameter_mm, sizes=sizes, xiangqi=pieces)

    def catch_up(self) -> None:
        """Runs the mechanics up to now. Whatever changes or reads them calls this first."""
        if isinstance(self.arm, Gantry):
            self.arm.run_until(self._clock())
        else:
            self.arm.run_until(self._clock(), self._pulses_us, self.chip.period_s)

    @property
    def gantry(self) -> Gantry:
        """For its `cable` and `firmware`."""
        assert isinstance(self.arm, Gantry), "this rig has a servo arm"
        return self.arm

    def scene(self) -> Scene:
        self.catch_up()
        scene = self.table.scene()
        if isinstance(self.arm, Gantry):
            scene = replace(scene, trays=scene.trays + self.arm.rails())
        solids = self.arm.solids() if isinstance(self.arm, Arm) else self.arm.limbs()
        return replace(scene, limbs=solids, prints=scene.prints + self.arm.flag())

    @property
    def is_pulsing(self) -> bool:
        if isinstance(self.arm, Gantry):
            return self.arm.firmware.is_moving
        return any(self._pulses_us())

    def _tool(self, chance: np.random.Generator) -> Magnet:
        wear = self.wear
        if build := self.build.claw:
            pulse_us = partial(self._pulse_us, build.channel)
            claw = Claw(self.table, wear.release_scatter_mm, chance, build, pulse_us)
            claw.release_s = max(claw.release_s, wear.release_s)
            claw.gap_error_mm = chance.uniform(-1, 1) * (self.spec.wear is not WearLevel.NONE)
            return claw
        tool = Magnet(self.table, wear.release_scatter_mm, chance)
        if self.build.has_pump:
            tool.is_suction, tool.grip_s, tool.release_s = True, PUMP_GRIP_S, PUMP_RELEASE_S
        else:
            tool.release_s, tool.centring, tool.drag_mm = (
                wear.release_s,
                wear.centring,
                wear.drag_mm,
            )
        return tool

    def _pulses_us(self) -> list[float | None]:
        return [self._pulse_us(plug) for plug in self.plugs]

    def _pulse_us(self, channel: int | None) -> float | None:
        if channel is None or not self.header.pulses_are_enabled:
            return None
        return self.chip.pulse_us(channel)

    def _switch_magnet(self) -> None:
        self.catch_up()
        on_firmware = self.spec.has_magnet_on_firmware
        is_on = self.gantry.firmware.tool_is_on if on_firmware else self.header.magnet_is_on
        if not self.build.claw:
            self.magnet.switch(is_on, self._clock())

    def _pins_changed(self) -> None:
        self._switch_magnet()
        for listener in self.on_pins_changed:
            listener()
