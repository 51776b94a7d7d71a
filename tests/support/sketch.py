"""A quick stand-in for the renderer, for calibration's tests that are not about pixels.

It draws the sheet, the pieces and the flag through the rig's true optics, and no arm or shadow.
"""

import cv2
import numpy as np

FINER = 8
PAPER_LEVEL = 215
AROUND = np.exp(1j * np.linspace(0, 2 * np.pi, 90, endpoint=False))


class Sketcher:
    def __init__(self, optics):
        self.optics = optics
        self._sheet, self._dots, self._count = None, None, 0

    def meter(self, scene):
        return 1.0, (1.0, 1.0)

    def render(self, scene, **exposure):
        dots = [mark for mark in scene.prints if not mark.centre_mm[2]]
        if dots and dots != self._dots:
            self._sheet, self._dots = self._blank(), dots
            for dot in dots:
                self._draw(self._sheet, [(dot.centre_mm, dot.diameter_mm, dot.colour)])
        grey = self._sheet.copy() if dots else self._blank()
        for disc in scene.discs:
            middle_mm = (*disc.centre_mm, disc.base_z_mm + disc.height_mm / 2)
            self._draw(grey, [(middle_mm, disc.diameter_mm, disc.colour)])
        if rings := scene.prints[len(dots) :]:
            circles = [(ring.centre_mm, ring.diameter_mm, ring.colour) for ring in rings]
            self._draw(grey, circles, complex(*rings[0].slope))
        grey = cv2.GaussianBlur(grey, (0, 0), 0.7)
        self._count += 1
        grey[0, 0] = self._count % 256  # a camera that repeats a frame is taken to be frozen
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)

    def _blank(self):
        return np.full(self.optics.size_px[::-1], PAPER_LEVEL, np.uint8)

    def _draw(self, grey, circles, slope=0j):
        """The first circle holds the others."""
        outlines = []
        for (x, y, z), diameter_mm, _ in circles:
            rim = complex(x, y) + AROUND * diameter_mm / 2
            heights = z + (AROUND * slope.conjugate()).real * diameter_mm / 2
            outlines.append(self.optics.project(np.c_[rim.real, rim.imag, heights]))
        left, top = np.maximum(0, outlines[0].min(axis=0) - 2).astype(int)
        right, bottom = np.maximum(0, outlines[0].max(axis=0) + 3).astype(int)
        patch = grey[top:bottom, left:right]
        if not patch.size:
            return
        fine = patch.repeat(FINER, axis=0).repeat(FINER, axis=1)
        for outline, (_, _, colour) in zip(outlines, circles, strict=True):
            points = ((outline - (left, top) + 0.5) * FINER - 0.5) * 16
            cv2.fillConvexPoly(
                fine, np.rint(points).astype(np.int32), int(253 * colour[0]), shift=4
            )
        patch[:] = cv2.resize(fine, patch.shape[::-1], interpolation=cv2.INTER_AREA)
