"""Measures what makes a rendered board hard, from the scene and with no help from the reader.

The scene is rendered again with no pieces, and with white ones only, under the very same lamps.
"""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from training.camera import photograph
from training.scene.board import SIDE_PX
from training.scene.whole import Scene
from training.scenes import developed, generator
from ttt_pi.vision.pieces.network import Kind

FAINT = 0.2  # a logarithm of the ratio of light, which is about a tenth in grey levels
MIRRORING = 0.25  # of a white piece's light
SHADED = 0.75  # of the lit paper's grey level
SPOTS = np.mgrid[-1:2, -1:2].reshape(2, -1).T / 4  # in each cell
WHITE = np.full(3, 0.8)
CAUSES = (
    f"A piece changes the light from its place by under {np.expm1(FAINT):.0%}",
    f"A black piece mirrors the lamp, and gives over {MIRRORING:.0%} of a white one's light",
    f"A shadow on part of the board leaves under {SHADED:.0%} of its grey level",
    "None of these",
)
Y, X = np.indices((SIDE_PX, SIDE_PX))


def cause_of(rng, scene: Scene) -> str:
    """The first that applies. `rng` must be as it was before the scene was rendered."""
    board, render = scene.board, generator("studio")
    whitened = [replace(disc, colour=WHITE) for disc in scene.discs]
    light, white = (
        render(deepcopy(rng), replace(scene, discs=discs)) + 1 / 255
        for discs in (scene.discs, whitened)
    )
    bare = render(rng, replace(scene, discs=[]))
    picture, bare = photograph(rng, developed(bare)), bare + 1 / 255
    is_faint = is_mirroring = False
    for disc in scene.discs:
        if board.cells_outside(disc.centre) <= 0:
            face = np.hypot(X - disc.centre[0], Y - disc.centre[1]) < disc.radius
            is_faint |= np.median(abs(np.log(light[face] / bare[face])).max(axis=1)) < FAINT
            share = np.median(light[face] / white[face])
            is_mirroring |= disc.kind == Kind.BLACK and share > MIRRORING
    x, y = np.rint(board.points[:, None] + board.cell_px * SPOTS).astype(int).clip(0, SIDE_PX - 1).T
    darkest, brightest = np.quantile(picture[y, x].mean(axis=2), (0.05, 0.95))
    is_shaded = darkest < SHADED * brightest
    return CAUSES[[is_faint, is_mirroring, is_shaded, True].index(True)]
