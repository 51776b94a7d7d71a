"""The optional 128 × 64 SSD1306 display."""

import logging
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from ttt_pi.errors import HardwareError
from ttt_pi.game.colour import Colour
from ttt_pi.grid import Grid

log = logging.getLogger(__name__)

SIZE_PX = (128, 64)
BOARD_PX = 40
LINE_PX = 10
CHARACTER_PX = 6
LEAST_RULED_PX = 6


def draw_screen(headings: list[str], message: str, cells: str, grid: Grid) -> Image.Image:
    """Headings beside the board with the message under them; a long message takes the screen."""
    image = Image.new("1", SIZE_PX)
    draw = ImageDraw.Draw(image)
    font = ImageFont.load_default_imagefont()
    rows = SIZE_PX[1] // LINE_PX
    beside_board = BOARD_PX // LINE_PX
    lines = textwrap.wrap(
        message.replace("°", " deg").replace("×", "x").encode("ascii", "replace").decode(),
        SIZE_PX[0] // CHARACTER_PX,
        max_lines=rows,
        placeholder="...",
    )
    if len(lines) <= rows - beside_board:
        width = (SIZE_PX[0] - BOARD_PX) // CHARACTER_PX
        padded = [heading[:width] for heading in headings] + [""] * beside_board
        lines = padded[:beside_board] + lines
        _draw_board(draw, cells, grid)
    for row, line in enumerate(lines):
        draw.text((0, row * LINE_PX + 1), line, font=font, fill=1)
    return image


def _draw_board(draw: ImageDraw.ImageDraw, cells: str, grid: Grid) -> None:
    pitch = (BOARD_PX - 1) // max(grid.rows, grid.columns)
    for cell, piece in enumerate(cells):
        row, column = grid.row_column(cell)
        left, top = SIZE_PX[0] - BOARD_PX + column * pitch, row * pitch
        if pitch < LEAST_RULED_PX:  # room only to show where the stones are
            draw.point((left, top), fill=int(piece in tuple(Colour)))
            continue
        draw.rectangle((left, top, left + pitch, top + pitch), outline=1)
        if piece in tuple(Colour):
            disc = (left + 2, top + 2, left + pitch - 2, top + pitch - 2)
            draw.ellipse(disc, outline=1, fill=int(piece == Colour.WHITE))


class Display:
    """A screenful takes 0.1 s on the bus, so it is sent from a thread, and only the newest."""

    def __init__(self, smbus: Any, address: int) -> None:
        from luma.core.error import Error as LumaError
        from luma.core.interface.serial import i2c
        from luma.oled.device import ssd1306

        self._errors = (OSError, LumaError)
        try:
            # Given a bus, luma sends short blocks, so servo writes get through between them.
            self._device = ssd1306(i2c(bus=smbus, address=address))
        except self._errors as error:
            raise HardwareError(
                f"no SSD1306 display answers at {address:#x}. Check its wires, or set "
                "display.enabled = false"
            ) from error
        self._newest: Image.Image | None = None
        self._sent: Image.Image | None = None
        self._sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="display")

    def show(self, image: Image.Image) -> None:
        self._newest = image
        self._sender.submit(self._send)

    def close(self) -> None:
        self._sender.shutdown()
        with suppress(*self._errors):
            self._device.hide()

    def _send(self) -> None:
        image = self._newest
        if image != self._sent:
            try:
                self._device.display(image)
                self._sent = image
            except self._errors as error:
                log.warning("The display does not answer (%s); playing on without it", error)
