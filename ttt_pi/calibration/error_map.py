"""A picture of where the test placements landed."""

import io
import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ttt_pi.calibration.record import Calibration
from ttt_pi.calibration.verdict import headline
from ttt_pi.game.colour import Colour
from ttt_pi.motion.layout import Layout

SIZE_PX = (1920, 1500)  # drawn at twice the size, for smooth edges
HEADING_PX, BORDER_MM = 150, 22.0
MAGNIFICATION = 4
GREY, GOOD, BAD = "#c4c9cf", "#176f3d", "#c0281c"


def draw_error_map(calibration: Calibration, layout: Layout) -> bytes:
    """A PNG. Each ring is the room that a piece has."""
    image = Image.new("RGB", SIZE_PX, "white")
    draw = ImageDraw.Draw(image)
    font, room_mm = ImageFont.load_default(32), layout.tolerance_mm
    places_mm = [layout.work_area_mm, *(check.target_mm for check in calibration.checks)]
    half_size_mm = np.abs(places_mm).max(axis=0) + BORDER_MM
    px_per_mm = min(np.subtract(SIZE_PX, (0, HEADING_PX)) / 2 / half_size_mm)

    def pixel(x_mm: float, y_mm: float) -> tuple[float, float]:
        return SIZE_PX[0] / 2 + x_mm * px_per_mm, (SIZE_PX[1] + HEADING_PX) / 2 - y_mm * px_per_mm

    def box(x_mm: float, y_mm: float, half_mm: float) -> tuple[float, float, float, float]:
        return *pixel(x_mm - half_mm, y_mm + half_mm), *pixel(x_mm + half_mm, y_mm - half_mm)

    for centre in layout.cell_centres():
        draw.rectangle(box(*centre, layout.pitch_mm / 2), outline=GREY, width=3)
    for colour in Colour:
        for place in layout.spare_places(colour):
            draw.ellipse(box(*place, layout.piece_diameter_mm / 2), fill="#f0f2f4")

    for check in calibration.checks:
        (x, y), error_mm = check.target_mm, math.hypot(*check.error_mm)
        ink = GOOD if error_mm < room_mm else BAD
        landed = x + check.error_mm[0] * MAGNIFICATION, y + check.error_mm[1] * MAGNIFICATION
        draw.ellipse(box(x, y, room_mm * MAGNIFICATION), outline="#5b7fb5", width=2)
        draw.line([pixel(x, y), pixel(*landed)], fill=ink, width=5)
        draw.ellipse(box(*landed, 1), fill=ink)
        draw.text(
            pixel(x, y - room_mm * MAGNIFICATION),
            f"{error_mm:.1f} mm",
            fill=ink,
            font=font,
            anchor="mt",
        )

    title = headline(calibration.passed, layout)
    draw.text((40, 24), title, GOOD if calibration.passed else BAD, ImageFont.load_default(48))
    key = (
        f"Misses are drawn {MAGNIFICATION} times their size. A dot outside its ring "
        f"({room_mm:g} mm) is too far out. The arm is at the top."
    )
    draw.text((40, 92), key, "black", font)
    content = io.BytesIO()
    image.reduce(2).save(content, "PNG")
    return content.getvalue()
