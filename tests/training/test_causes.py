"""Why a board is hard to read is measured from its scene. Flat colours stand in for MuJoCo."""

import numpy as np
import pytest

from training import causes
from training.scene.board import random_board
from training.scene.pieces import Disc
from training.scene.whole import bare_scene
from ttt_pi.vision.pieces.network import Kind

FAINT, MIRRORING, SHADED, NONE = causes.CAUSES
PAPER = 0.5


@pytest.mark.parametrize(
    ("kind", "level", "shade", "cause"),
    [
        (Kind.WHITE, 0.55, 1, FAINT),
        (Kind.WHITE, 0.8, 1, NONE),
        (Kind.BLACK, 0.3, 1, MIRRORING),
        (Kind.BLACK, 0.03, 1, NONE),
        (Kind.BLACK, 0.03, 0.3, SHADED),
    ],
)
def test_each_cause_is_named(monkeypatch, kind, level, shade, cause):
    rng = np.random.default_rng(0)
    scene = bare_scene(rng, random_board(rng, "cells"))
    middle = scene.board.points.mean(axis=0)
    scene.discs = [Disc(kind, middle, 5, 1, "flat", np.full(3, level), 0)]

    def render(_, scene):
        colours = np.full((*causes.X.shape, 3), PAPER)
        for disc in scene.discs:
            colours[np.hypot(causes.X - middle[0], causes.Y - middle[1]) < disc.radius] = (
                disc.colour
            )
        return colours * np.where(middle[0] > causes.X, shade, 1)[..., None]

    monkeypatch.setattr(causes, "generator", lambda _: render)
    monkeypatch.setattr(causes, "photograph", lambda _, picture: picture)
    assert causes.cause_of(rng, scene) == cause
