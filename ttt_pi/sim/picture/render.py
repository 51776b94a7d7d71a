"""Turns a scene into the frame that a cheap camera would give.

Light is linear until the sensor, which encodes its square root. A power law lets exposure
be applied after encoding, so a scene that has not changed costs only a gain and fresh noise.
"""

import math
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ttt_pi.sim.picture.canvas import (
    Field,
    Planes,
    View,
    Window,
    enclosing,
    length,
    paint,
    ramp,
    tint,
)
from ttt_pi.sim.picture.ground import draw_board, draw_sheet, draw_table, print_cover
from ttt_pi.sim.picture.optics import Optics
from ttt_pi.sim.picture.room import Room
from ttt_pi.sim.picture.scene import Board, Disc, Print, Scene, Sheet, Solid
from ttt_pi.sim.picture.solids import SolidPainter, hand_limbs

HEADROOM = 0.8  # a perfect white, rightly exposed, fills this much of the sensor's range
MID_GREY = 0.35  # the mean reflectance that auto exposure expects
METERING_RANGE = (0.5, 1.3)
READOUT_S = 0.03  # the rolling shutter's time from the top row to the bottom
FLAT_MM = 0.5  # prints no higher than this lie under the pieces
BLUR_STEPS = 3
NOISE_OFFSETS = 1 << 18
STRIP_ROWS = 24  # which stay in the processor's cache from one step to the next


class _Scratch:
    """A copy of a picture to draw on. Wiping what was drawn costs far less than copying it all."""

    def __init__(self) -> None:
        self.drawn: list[Any] = []  # indices into the copy
        self._original = self._copy = np.zeros(0, np.float32)

    def of(self, original: Planes) -> Planes:
        if original is not self._original:
            self._original, self._copy = original, original.copy()
        else:
            for part in self.drawn:
                self._copy[part] = original[part]
        self.drawn = []
        return self._copy


class Renderer:
    """`room` may be replaced between frames, to change the light."""

    def __init__(self, optics: Optics, room: Room, seed: int) -> None:
        self.optics = self._first_optics = optics
        self._view = View(optics)
        self._seed = seed
        self._rng = np.random.default_rng([seed, 1])
        self._room = room
        # Each layer is kept, with what it shows, until that changes.
        self._flat: tuple[object, Planes] | None = None
        self._resting: tuple[object, Planes] | None = None
        self._encoded_table: tuple[Planes, NDArray[np.float32]] | None = None
        self._last: tuple[object, NDArray[np.float32]] | None = None
        self._moments, self._encoded = [_Scratch() for _ in range(BLUR_STEPS)], _Scratch()
        self._furnish()

    @property
    def room(self) -> Room:
        return self._room

    @room.setter
    def room(self, room: Room) -> None:
        only_dimmed = replace(room, brightness=self._room.brightness) == self._room
        self._room = room
        if not only_dimmed:
            self._furnish()

    def knock(self, optics: Optics) -> None:
        """Moves the camera over the same table."""
        self.optics, self._view = optics, View(optics)
        self._furnish()

    def render(
        self,
        scene: Scene,
        *,
        time_s: float = 0.0,
        exposure: float = 1.0,
        colour_gains: tuple[float, float] = (1.0, 1.0),
        earlier: Scene | None = None,
    ) -> NDArray[np.uint8]:
        """A BGR frame. `colour_gains` are red and blue; `earlier` is when the shutter opened."""
        room = self._room
        moments = (scene, None if earlier == scene else earlier)
        if self._last is None or self._last[0] != moments:
            self._last = (moments, self._encode(*moments))
        encoded = self._last[1]
        height, width, _ = encoded.shape

        red, blue = colour_gains
        gains = np.array([blue, 1.0, red]) * room.cast * (room.brightness * exposure * HEADROOM)
        row_gains = np.tile(255 * np.sqrt(gains), width).astype(np.float32)
        row_s = time_s + np.linspace(0, READOUT_S, height)[:, None]
        bands = np.sqrt(1 + room.flicker * np.sin(math.tau * 2 * room.mains_hz * row_s)).astype(
            "f4"
        )

        # Shot noise is even across a square-root encoding, and grows with the sensor's gain.
        sigma = room.noise * math.sqrt(max(exposure, 1.0))
        start = int(self._rng.integers(NOISE_OFFSETS))
        noise = _noise_bank(encoded.size)[start : start + encoded.size].reshape(height, -1)
        light, frame = encoded.reshape(height, -1), np.empty(noise.shape, np.uint8)
        for top in range(0, height, STRIP_ROWS):
            rows = slice(top, top + STRIP_ROWS)
            signal = light[rows] * row_gains
            signal *= bands[rows]
            cv2.addWeighted(signal, 1.0, noise[rows], sigma, 0.0, frame[rows], cv2.CV_8U)
        return frame.reshape(encoded.shape)

    def meter(self, scene: Scene) -> tuple[float, tuple[float, float]]:
        """The exposure and the red and blue gains that the camera would settle on."""
        room = self._room
        mean = float(self._radiance(scene, self._moments[0])[0][:, ::8, ::8].mean())
        error = float(np.clip(room.metering_error * (MID_GREY / mean) ** 0.2, *METERING_RANGE))
        blue, green, red = room.cast
        gains = (room.balance_error[0] * green / red, room.balance_error[1] * green / blue)
        return error / (max(room.brightness, 1e-3) * green), gains

    def _furnish(self) -> None:
        rng = np.random.default_rng([self._seed, 0])
        self._table = draw_table(self._view, self._room, rng, self._first_optics)
        self._light, self._glare = _illuminate(self._view, self._room)
        self._painter = SolidPainter(self._view, self._room, self._light, self._glare)
        self._flat = self._resting = self._last = None

    def _encode(self, scene: Scene, earlier: Scene | None) -> NDArray[np.float32]:
        """Only the window that the raised solids touch differs from the table at rest."""
        moments = [scene]
        if earlier is not None:
            shares = np.linspace(0, 1, BLUR_STEPS)[1:-1].tolist()
            moments += [*(_between(scene, earlier, share) for share in shares), earlier]
        table = self._table_in(scene)
        if self._encoded_table is None or self._encoded_table[0] is not table:
            self._encoded_table = (table, self._through_the_lens(table))
        encoded = self._encoded.of(self._encoded_table[1])
        pictures, windows = zip(*map(self._radiance, moments, self._moments), strict=True)
        touched = [window for each in windows for window in each]
        if self._table_in(moments[-1]) is not table:  # something on it moved too
            touched = [self._view.everything]
        if not touched:
            return encoded
        # Blur spreads a change, and blurring that much rightly takes as much again around it.
        inner, outer = (enclosing(touched, n * self._blur_reach_px) for n in (1, 2))
        planes, *others = (picture[:, outer[0], outer[1]] for picture in pictures)
        self._moments[0].drawn, self._encoded.drawn = [(slice(None), *outer)], [inner]
        for count, other in enumerate(others, 2):
            for mean, plane in zip(planes, other, strict=True):
                cv2.accumulateWeighted(plane, mean, 1 / count)
        rows, columns = (
            slice(part.start - whole.start, part.stop - whole.start)
            for part, whole in zip(inner, outer, strict=True)
        )
        encoded[inner] = self._through_the_lens(planes)[rows, columns]
        return encoded

    @property
    def _blur_reach_px(self) -> int:
        return math.ceil(2.2 * self._room.blur_px)

    def _through_the_lens(self, planes: Planes) -> NDArray[np.float32]:
        size = 2 * self._blur_reach_px + 1
        blurred = [cv2.GaussianBlur(plane, (size, size), self._room.blur_px) for plane in planes]
        merged = np.asarray(cv2.merge(blurred), dtype=np.float32)
        return np.sqrt(np.abs(merged, out=merged), out=merged)

    def _radiance(self, scene: Scene, scratch: _Scratch) -> tuple[Planes, list[Window]]:
        """With the windows in which it differs from the table at rest."""
        planes = scratch.of(self._table_in(scene))
        raised: list[Solid] = [disc for disc in scene.discs if disc.base_z_mm > 0]
        raised += scene.limbs
        raised += [limb for hand in scene.hands for limb in hand_limbs(hand)]
        raised += [mark for mark in scene.prints if mark.centre_mm[2] > FLAT_MM]
        windows = self._painter.draw(planes, raised)
        scratch.drawn = [(slice(None), *enclosing(windows))] if windows else []
        return planes, windows

    def _table_in(self, scene: Scene) -> Planes:
        flat = tuple(mark for mark in scene.prints if mark.centre_mm[2] <= FLAT_MM)
        resting = tuple(disc for disc in scene.discs if disc.base_z_mm <= 0)
        sheets = ((scene.sheet,) if scene.sheet else ()) + scene.trays
        return self._at_rest(sheets, scene.board, flat, resting)

    def _at_rest(
        self,
        sheets: tuple[Sheet, ...],
        board: Board | None,
        prints: tuple[Print, ...],
        discs: tuple[Disc, ...],
    ) -> Planes:
        flat = (sheets, board, prints)
        if self._flat is None or self._flat[0] != flat:
            planes = self._table.copy()
            for sheet in sheets:
                draw_sheet(planes, self._view, sheet)
            if board:
                draw_board(planes, self._view, board)
            for mark in prints:
                if covered := print_cover(self._view, mark):
                    paint(planes, *covered, tint(mark.colour))
            planes *= self._light
            planes += self._glare
            self._flat = (flat, planes)
        if self._resting is None or self._resting[0] != (flat, discs):
            planes = self._flat[1].copy()
            self._painter.draw(planes, discs)
            self._resting = ((flat, discs), planes)
        return self._resting[1]


def _illuminate(view: View, room: Room) -> tuple[Field, Field]:
    """The light that reaches the sensor from a perfect white, and from the lamp's reflection."""
    table = view.whole()
    lampward_mm, _ = table.local((0.0, 0.0), room.light_from_deg)
    light = np.exp(np.clip(lampward_mm / 100, -3, 3) * float(room.falloff))
    for shade in room.shades:
        inside_mm, _ = table.local(shade.through_mm, shade.towards_deg)
        light *= 1 - shade.depth * ramp(-inside_mm / shade.softness_mm)
    width, height = view.optics.size_px
    across = np.linspace(-width, width, width, dtype=np.float32)[None, :]
    down = np.linspace(-height, height, height, dtype=np.float32)[:, None]
    light *= 1 - room.vignetting * (length(across, down) / math.hypot(width, height)) ** 2
    spread = np.minimum(table.from_point(room.glare_at_mm) / float(room.glare_radius_mm), 6)
    return light, light * float(room.glare) * np.exp(-(spread**2))


@lru_cache(maxsize=2)
def _noise_bank(size: int) -> NDArray[np.float32]:
    """Frames take their noise from a random offset into this, which is far quicker than drawing."""
    return np.random.default_rng(0).standard_normal(size + NOISE_OFFSETS, dtype=np.float32)


def _between(now: Any, then: Any, share: float) -> Any:
    """Part of the way from one scene, or any part of one, to another."""
    if now == then:
        return now
    if isinstance(now, int | float) and isinstance(then, int | float):
        return now + (then - now) * share
    if isinstance(now, tuple) and isinstance(then, tuple) and len(now) == len(then):
        return tuple(_between(a, b, share) for a, b in zip(now, then, strict=True))
    if is_dataclass(now) and not isinstance(now, type) and type(now) is type(then):
        names = [field.name for field in fields(now)]
        return replace(
            now, **{n: _between(getattr(now, n), getattr(then, n), share) for n in names}
        )
    return now if share <= 0.5 else then
