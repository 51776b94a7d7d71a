"""The flat things, as reflectances: the table, its clutter, the sheet, the board and prints."""

import math

import cv2
import numpy as np

from ttt_pi.sim.picture.canvas import Field, Patch, Planes, View, length, paint, tint
from ttt_pi.sim.picture.engraving import board_engraving
from ttt_pi.sim.picture.optics import Optics
from ttt_pi.sim.picture.room import Room
from ttt_pi.sim.picture.scene import PAPERS, Board, Point2, Print, Sheet

TAPES = (*PAPERS.values(), (0.03, 0.03, 0.03))
CREASE = (0.7, 0.7, 0.7)  # where the paper's white core shows
FOLD_SHEEN, FOLD_MM = 0.18, 8.0
STAR_LINES = 2.0  # a star point's radius, in line widths


def draw_table(view: View, room: Room, rng: np.random.Generator, first: Optics) -> Planes:
    """The grain is laid out in the picture of the `first` camera, and stays there on the table."""
    width, height = first.size_px
    streaks = rng.standard_normal((height // 5 + 2, width // 60 + 2), dtype=np.float32)
    grain = cv2.resize(streaks, (width, height), interpolation=cv2.INTER_CUBIC)
    if view.optics != first:
        table = view.whole()
        places_px = first.project(np.dstack([table.x_mm, table.y_mm, 0 * table.x_mm]))
        x, y = places_px.T.astype(np.float32).reshape(2, *view.shape)
        grain = cv2.remap(grain, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    planes = np.asarray(tint(room.table) * (1 + room.grain * grain), dtype=np.float32)
    for _ in range(room.clutter):
        _draw_clutter(planes, view, room.clear_mm, rng)
    return planes


def draw_sheet(planes: Planes, view: View, sheet: Sheet) -> None:
    if patch := view.around([sheet.centre_mm], math.hypot(*sheet.size_mm) / 2):
        x, y = patch.local(sheet.centre_mm, sheet.angle_deg)
        paint(planes, patch.window, patch.cover(_box(x, y, sheet.size_mm)), tint(sheet.colour))


def draw_board(planes: Planes, view: View, board: Board) -> None:
    columns, rows = board.columns - board.on_crossings, board.rows - board.on_crossings  # of cells
    size_mm = (columns * board.pitch_mm, rows * board.pitches_mm[1])
    rim_mm = board.line_mm / 2 + board.margin_mm if board.outer_line else 0.0
    patch = view.around([board.centre_mm], math.hypot(*size_mm) / 2 + 2 * rim_mm)
    if patch is None:
        return
    x, y = patch.local(board.centre_mm, board.angle_deg)
    outside = _box(x, y, size_mm)
    card = patch.cover(outside - rim_mm)
    if board.wobble_mm:
        x, y = x + board.wobble_mm * _wander(y, x), y + board.wobble_mm * _wander(x + 40, y)
    if board.has_river:
        ink = board_engraving(board.pitches_mm, board.line_mm, view.pixel_mm).at(x, y)
    else:
        ink = _ruling(patch, board, x, y, outside)
    paper = tint(board.paper) * (1 + board.grain * figure(x, y) if board.grain else 1)
    face = paper + (tint(board.ink) - paper) * ink
    rng = np.random.default_rng(board.creases)
    for _ in range(board.creases):
        along, across = patch.local(board.centre_mm, board.angle_deg + rng.uniform(0, 180))
        aside = across + _wander(along, across) - rng.uniform(-0.4, 0.4) * size_mm[0]
        away = np.abs(aside)
        face += (tint(CREASE) - face) * (0.3 * patch.cover(away - 0.2))
        if board.has_river:  # plastic stands up at a fold, and catches the light on one side
            face *= 1 + FOLD_SHEEN * np.tanh(aside) * np.exp(-away / FOLD_MM)
    paint(planes, patch.window, card, face)


def _ruling(patch: Patch, board: Board, x: Field, y: Field, outside_mm: Field) -> Field:
    columns, rows = board.columns - board.on_crossings, board.rows - board.on_crossings
    ink = np.zeros_like(x)
    for across, count in ((x, columns), (y, rows)):
        steps = across / board.pitch_mm + count / 2
        first, last = (0, count) if board.outer_line else (1, count - 1)
        away = np.abs(steps - np.clip(np.rint(steps), first, last)) * board.pitch_mm
        # The difference of two edges keeps a line thinner than a pixel from being too dark.
        line = patch.cover(away - board.line_mm / 2) - patch.cover(away + board.line_mm / 2)
        ink += line * (1 - ink)
    if board.outer_line and board.margin_mm > 0:
        ink *= patch.cover(outside_mm - board.line_mm / 2)
    elif board.outer_line:
        ink[outside_mm > 0] = 1  # the card's own edge ends the line
    if board.star_points:
        away = length(_from_stars(x, columns, board.pitch_mm), _from_stars(y, rows, board.pitch_mm))
        ink = np.maximum(ink, patch.cover(away - STAR_LINES * board.line_mm))
    return np.asarray(ink)


def print_cover(view: View, mark: Print) -> tuple[tuple[slice, slice], Field] | None:
    x_mm, y_mm, z_mm = mark.centre_mm
    patch = view.around([(x_mm, y_mm)], mark.diameter_mm / 2, z_mm)
    if patch is None:
        return None
    away = _from_middle(view, patch, mark)
    cover = patch.cover(away - float(mark.diameter_mm) / 2)
    if mark.hole_mm:
        cover -= patch.cover(away - float(mark.hole_mm) / 2)
    return patch.window, cover


def _from_middle(view: View, patch: Patch, mark: Print) -> Field:
    """Along the print's own plane, which each ray meets a little above or below the patch."""
    if not any(mark.slope):
        return patch.from_point(mark.centre_mm[:2])
    (eye_x, eye_y, eye_z), (along_x, along_y) = view.optics.position_mm, mark.slope
    x, y = patch.local(mark.centre_mm[:2], 0.0)
    fall_mm = float(eye_z - mark.centre_mm[2])
    run_x, run_y = (patch.x_mm - float(eye_x)) / fall_mm, (patch.y_mm - float(eye_y)) / fall_mm
    rise = (along_x * x + along_y * y) / (1 + along_x * run_x + along_y * run_y)
    return length(length(x - run_x * rise, y - run_y * rise), rise)


def _box(x: Field, y: Field, size_mm: Point2) -> Field:
    return np.asarray(
        np.maximum(np.abs(x) - float(size_mm[0]) / 2, np.abs(y) - float(size_mm[1]) / 2)
    )


def _from_stars(across_mm: Field, cells: int, pitch_mm: float) -> Field:
    """The distance to the nearest line with star points: the middle one, and one near each edge."""
    outer_mm = (cells / 2 - (3 if cells >= 12 else 2)) * pitch_mm
    away = np.abs(np.abs(across_mm) - outer_mm)
    return np.asarray(away if cells % 2 else np.minimum(away, np.abs(across_mm)))


def figure(across_mm: Field, along_mm: Field) -> Field:
    """Wood's growth rings, within ±1: nearly straight streaks, unevenly spaced."""
    ring = across_mm + 2.5 * np.sin(along_mm / 70 + across_mm / 45) + 6 * np.sin(across_mm / 17)
    return np.asarray(
        0.45 * np.sin(ring * 1.3) + 0.3 * np.sin(ring / 2.3) + 0.25 * np.sin(ring / 9)
    )


def _wander(along_mm: Field, across_mm: Field) -> Field:
    """A smooth wobble within ±1 that differs from one line to the next."""
    slow, quick = along_mm / 13 + across_mm / 9, along_mm / 4.7 - across_mm / 15
    return np.asarray(0.7 * np.sin(slow) + 0.3 * np.sin(quick))


def _draw_clutter(planes: Planes, view: View, clear_mm: Point2, rng: np.random.Generator) -> None:
    kind = rng.choice(["tape", "tape", "cable", "tag", "squared paper"])
    size_mm = {
        "tape": (rng.uniform(30, 90), rng.uniform(12, 30)),
        "cable": (rng.uniform(120, 300), rng.uniform(3, 8)),
        "tag": (30.0, 30.0),
        "squared paper": (rng.uniform(50, 90), rng.uniform(50, 90)),
    }[kind]
    angle_deg = rng.uniform(-12, 12) + 90 * int(rng.integers(2))
    cos, sin = abs(math.cos(math.radians(angle_deg))), abs(math.sin(math.radians(angle_deg)))
    half_mm = np.array([[cos, sin], [sin, cos]]) @ size_mm / 2
    centre = rng.uniform(-1.4, 1.4, 2) * clear_mm
    axis = int(half_mm[1] < half_mm[0])
    centre[axis] = rng.choice([-1, 1]) * (clear_mm[axis] + half_mm[axis] + rng.uniform(0, 30))
    colour = tint(TAPES[rng.integers(len(TAPES))])
    bits = np.pad(rng.integers(0, 2, (4, 4)), 1).astype(np.float32)
    patch = view.around([centre - half_mm, centre + half_mm], 1.0)
    if patch is None:
        return
    x, y = patch.local((centre[0], centre[1]), angle_deg)
    if kind == "tag":
        row, column = (np.clip(v / 5 + 3, 0, 5).astype(int) for v in (y, x))
        colour = tint(PAPERS["white"]) * (0.05 + 0.95 * bits[row, column])
    elif kind == "squared paper":
        away = np.minimum(np.abs(x % 10 - 5), np.abs(y % 10 - 5))
        colour = tint(PAPERS["white"]) * (1 - 0.7 * patch.cover(away - 0.3))
    paint(planes, patch.window, patch.cover(_box(x, y, size_mm)), colour)
