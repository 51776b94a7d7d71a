"""Tests weights on 3 × 3 boards that the studio renders: `python -m training.check WEIGHTS`.

The reader is given the true lattice, so this tests the network and the verdict, not the finder.
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from training.camera import photograph
from training.causes import CAUSES, cause_of
from training.scene.harder import harden
from training.scene.labels import foreign_mask
from training.scene.whole import Scene, random_scene
from training.scenes import planes_of
from ttt_pi.grid import Grid
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.piece_set import PieceSet
from ttt_pi.vision.pieces.faces import measured
from ttt_pi.vision.pieces.network import Kind, Network
from ttt_pi.vision.pieces.survey import survey_picture
from ttt_pi.vision.pieces.verdict import SURE, Contents, Setting, judge
from ttt_pi.vision.pyramid import Pyramid

LEVELS = sorted({0.6, 0.75, 0.97, SURE})
SEED = 1000  # training uses 0
LETTERS = {Kind.BLACK: "B", Kind.WHITE: "W"}
HAND, THING = "hand", "thing"


def truth(scene: Scene) -> str | None:
    """The position, or what covers it. None unless it is a fair question about plain discs."""
    board = scene.board
    if board.size != 3 or scene.marks or scene.scribbles or scene.slabs or scene.slip is not None:
        return None
    mask, (low, high) = foreign_mask(scene), np.rint(board.area).astype(int)
    if mask[low[1] : high[1], low[0] : high[0]].any():
        x, y = np.rint(board.points).astype(int).T
        hands = foreign_mask(replace(scene, rods=[rod for rod in scene.rods if rod.is_hand]))
        return HAND if hands[y, x].any() else THING if mask[y, x].any() else None
    cells = ["."] * 9
    for disc in scene.discs:
        foot = disc.centre + scene.lean(disc.centre) * disc.seen_at_height
        away = np.abs(board.points - foot).max(axis=1) / board.cell_px
        if away.min() < 0.7:
            if away.min() > 0.35 or disc.kind not in LETTERS or cells[away.argmin()] != ".":
                return None
            cells[away.argmin()] = LETTERS[disc.kind]
    return "".join(cells)


def questions(kind: str, seed: int) -> Iterator[tuple[Scene, np.ndarray, str, str | None]]:
    """Boards that are "clear" or "hard", or that have a HAND or a THING over a cell.

    Each comes with its picture, its answer and, if it is "clear", what may make it hard.
    """
    covers = (HAND, THING)
    for number in itertools.count():
        rng = np.random.default_rng([seed, kind in covers, kind == "hard", number])
        scene = random_scene(rng, "cells")
        if kind == "hard":
            harden(rng, scene)
        answer = truth(scene)
        if answer and (answer == kind if kind in covers else answer not in covers):
            unused = deepcopy(rng)
            planes = planes_of(rng, scene, "studio")
            planes[..., :3] = photograph(rng, planes[..., :3].copy())
            cause = cause_of(unused, scene) if kind == "clear" else None
            yield scene, planes, answer, cause


def outcomes(network: Network, scene: Scene, planes: np.ndarray, answer: str) -> list[str]:
    """At each level of confidence: "right", "refused" or "wrong"."""
    board, results = scene.board, []
    picture, plan = planes[..., :3].copy(), planes[..., 3].copy()
    corner = -(board.corner + 0.5) / board.cell_px
    pyramid, (x, y) = Pyramid(picture), board.corner
    to_pixels = np.array([(board.cell_px, 0, x), (0, board.cell_px, y), (0, 0, 1)])
    lattice = Lattice.from_pixels(Grid(), pyramid.size_px, to_pixels)

    @cache
    def look(carefully: bool):
        survey = survey_picture(picture, plan, corner, board.cell_px, carefully, network)
        lean = scene.lean(board.corner + survey.things.centres * board.cell_px)
        return replace(survey, things=measured(pyramid, lattice, survey.things, lean)), lean

    for level in LEVELS:
        setting = Setting(Grid(), False, PieceSet(), sure=level)
        if (found := judge(*look(False), setting)).is_close:
            found = judge(*look(True), setting)
        if isinstance(found, Contents):
            placed = dict(zip(found.points, found.colours, strict=True))
            cells = "".join(placed.get(cell, ".") for cell in range(9))
            results.append("right" if cells == answer else "wrong")
        else:
            results.append("refused")
    return results


def tables(weights: dict[str, Path], count: int, seed: int = SEED) -> str:
    """Refusals against errors, for each set of weights, as Markdown."""
    networks = {name: Network(path) for name, path in weights.items()}
    sizes = {"clear": count, "hard": count // 4, HAND: count // 5, THING: count // 5}
    tally = Counter()
    for kind, size in sizes.items():
        for scene, planes, answer, cause in itertools.islice(questions(kind, seed), size):
            for name, network in networks.items():
                results = outcomes(network, scene, planes, answer)
                for level, result in zip(LEVELS, results, strict=True):
                    tally[name, level, kind, result] += 1
                    tally[name, level, cause, result] += 1
    rows = [
        f"| Weights | Level | {count:,} boards: read | Refused | Wrong "
        f"| {sizes['hard']:,} harder boards: read, wrong "
        f"| {sizes[HAND]:,} with a hand over a cell: `ok` "
        f"| {sizes[THING]:,} with a robot's arm, a pen or a cable over one: `ok` |",
        "|---" * 8 + "|",
    ]
    for name, level in itertools.product(weights, LEVELS):
        counts = Counter({key[2:]: n for key, n in tally.items() if key[:2] == (name, level)})
        cells = [name, level, f"{counts['clear', 'right'] / count:.1%}"]
        cells += [
            counts["clear", "refused"],
            counts["clear", "wrong"],
            f"{counts['hard', 'right'] / sizes['hard']:.1%}, {counts['hard', 'wrong']}",
            counts[HAND, "wrong"],
            counts[THING, "wrong"],
        ]
        rows.append(
            "| " + " | ".join(f"**{c}**" if level == SURE else str(c) for c in cells) + " |"
        )
    return "\n".join([*rows, "", *_by_cause(tally, next(iter(weights)))])


def _by_cause(tally: Counter, name: str) -> Iterator[str]:
    yield f"| {name} at {SURE}, by the first that applies | Boards | Read | Refused | Wrong |"
    yield "|---|--:|--:|--:|--:|"
    for cause in CAUSES:
        right, refused, wrong = (tally[name, SURE, cause, r] for r in ("right", "refused", "wrong"))
        if boards := right + refused + wrong:
            yield f"| {cause} | {boards} | {right / boards:.1%} | {refused} | {wrong} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.check", description=__doc__)
    parser.add_argument("weights", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=SEED)
    options = parser.parse_args()
    if options.count < 5:
        parser.error("--count must be 5 or more")
    cv2.setNumThreads(1)
    print(tables({path.stem: path for path in options.weights}, options.count, options.seed))


if __name__ == "__main__":
    main()
