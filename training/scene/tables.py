"""Ordinary moments of a game, with the things that a table most often has on it."""

from dataclasses import replace

import numpy as np

from training.scene import colours, intruders
from training.scene.board import SIDE_PX, Stroke, random_board
from training.scene.intruders import Rod, Slab
from training.scene.pieces import random_discs
from training.scene.whole import Scene, bare_scene

CIRCLE = np.column_stack([np.cos(turn := np.linspace(0, 2 * np.pi, 20)), np.sin(turn)])


def early_game(rng) -> Scene:
    """Most cells are empty, and the straight edge of a shadow crosses them."""
    scene = bare_scene(rng, random_board(rng, "cells"))
    board = scene.board
    scene.mats, scene.rods = intruders.random_clutter(rng, board)
    discs = random_discs(rng, board, scene.lean)
    scene.discs = [d for d in discs if board.cells_outside(d.centre) > 0 or rng.random() < 0.5]
    if rng.random() < 0.5:
        _printed_mat(rng, scene)
    if rng.random() < 0.8:
        along, radius = np.exp(1j * rng.uniform(0, 7)), rng.uniform(30, 70)
        middle = complex(*rng.uniform(*board.area)) + 1j * along * radius
        ends = middle + np.array([-150, 150]) * along
        scene.unseen = [Rod(np.column_stack([ends.real, ends.imag]), radius, 0, board.paper)]
    return scene


def pen_on_the_board(rng) -> Scene:
    """A thin thing lies across a cell, and perhaps across its piece."""
    scene = bare_scene(rng, random_board(rng, "cells"))
    board = scene.board
    scene.mats, _ = intruders.random_clutter(rng, board)
    scene.discs = random_discs(rng, board, scene.lean)
    while not scene.rods or scene.rods[0].radius > 0.25 * board.cell_px:
        scene.rods = intruders.random_rods(rng, board)
    return scene


def _printed_mat(rng, scene: Scene) -> None:
    """White paper, with the spares' places marked by rings on a tint."""
    board, paper = scene.board, colours.white(rng)
    tint = colours.from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.35), rng.uniform(0.55, 0.85))
    ring = rng.choice([tint + (paper - tint) * rng.uniform(0.2, 1), tint * rng.uniform(0.4, 0.8)])
    spares = [disc for disc in scene.discs if board.cells_outside(disc.centre) > 0.3]
    scene.mats = [Slab(np.full(2, SIDE_PX / 2), rng.uniform(50, 80, 2), 0, 0, paper)]
    width = rng.uniform(1.15, 1.6)
    for disc in spares:
        place = disc.centre + rng.normal(0, 0.5, 2)
        gaps = [other.centre - disc.centre for other in spares if other is not disc]
        x, y = min(gaps, key=lambda gap: np.hypot(*gap), default=(0, 1))
        half = disc.radius * np.array([1.6, width])
        scene.mats.append(Slab(place, half, np.arctan2(y, x), 0, tint))
        scene.rings.append(Stroke(place + CIRCLE * disc.radius, rng.uniform(0.15, 0.5), ring))
        if rng.random() < 0.35:
            scene.discs.remove(disc)
    scene.discs = [
        replace(disc, height=max(disc.height, 0.2 * disc.radius)) for disc in scene.discs
    ]
