"""Prints the figures that docs/large-boards.md quotes."""

from collections import Counter
from functools import partial

import numpy as np

from benchmarks.large_boards import photos
from benchmarks.large_boards.scenes import random_rig, random_snapshot, with_hand
from benchmarks.large_boards.scoring import PHANTOM_MM, score_photo, score_setting
from benchmarks.large_boards.sequences import Session, faults_in_a_turn, filling_up
from benchmarks.parts import run_parts
from benchmarks.vision.__main__ import counting, tally
from benchmarks.vision.scoring import Outcome, Score
from benchmarks.vision.timing import times_ms
from ttt_pi.grid import Grid
from ttt_pi.vision.reading import Status
from ttt_pi.vision.table import read_table


def report_photos(_: range) -> None:
    scores, assumed, misfits = {}, 0, []
    for number, label in enumerate(photos.labels()):
        frame = photos.original(label["file"])
        reading = read_table(frame, photos.grid_of(label))
        scores[number] = score_photo(label, reading)
        assumed += bool(reading.hidden)
        for size in (9, *(label["size"] + step for step in (-2, -1, 1, 2))):
            misfits.append(read_table(frame, Grid(size, size)).status is not Status.OK)
    tally("Photos", scores)
    print(f"  {assumed} with points under a bowl taken to be empty")
    print(f"  wrong sizes refused: {sum(misfits)} of {len(misfits)}")


def report_variants(seeds: range) -> None:
    scores = {}
    for seed in counting(seeds, "Variants"):
        variant = photos.random_variant(seed)
        reading = read_table(variant.frame, photos.grid_of(variant.label))
        scores[seed] = score_photo(variant.label, reading)
    tally("Variants of the photos", scores)


def report_rigs(seeds: range) -> None:
    scores, spares = {}, 0
    for seed in counting(seeds[: len(seeds) // 3], "Rigs"):
        rig = random_rig(seed)
        scores[seed] = score_setting(rig, read_table(rig.frame(seed), rig.grid, True))
        spares += len(rig.spares) * (scores[seed].outcome is Outcome.RIGHT)
    tally("Simulated 15 × 15 rigs", scores)
    stones = np.array([mm for score in scores.values() for mm in score.piece_misses_mm])
    found = np.array([mm for score in scores.values() for mm in score.spare_misses_mm])
    real = found[found < PHANTOM_MM]
    for what, misses in (("stones", stones), ("spares", real)):
        if len(misses):
            p95 = np.percentile(misses, 95)
            print(f"  {len(misses)} {what}: mean error {misses.mean():.2f} mm, p95 {p95:.2f} mm")
    print(
        f"  spares: {len(real)} of {spares} found, and {len(found) - len(real)} that are not there"
    )


def report_snapshots(seeds: range) -> None:
    scores: dict[bool, dict] = {True: {}, False: {}}
    for seed in counting(seeds[: len(seeds) // 3], "Snapshots"):
        shot = random_snapshot(seed)
        reading = read_table(shot.frame(seed), shot.grid)
        scores[shot.scene.board.on_crossings][seed] = score_setting(shot, reading)
    tally("Simulated snapshots, on the crossings", scores[True])
    tally("Simulated snapshots, in the cells", scores[False])


def report_hands(seeds: range) -> None:
    scores = {}
    for seed in counting(seeds[: len(seeds) // 5], "Hands"):
        shot = with_hand(random_rig(seed) if seed % 2 else random_snapshot(seed), seed)
        scores[seed] = score_setting(shot, read_table(shot.frame(seed), shot.grid))
    tally("Simulated stills with a hand over a point", scores)


def report_turns(seeds: range) -> None:
    turns = {seed: faults_in_a_turn(seed) for seed in counting(seeds[: len(seeds) // 20], "Turns")}
    faults = Counter(fault for found in turns.values() for fault in found)
    faulty = [seed for seed, found in turns.items() if found]
    print(f"Simulated turns: {len(turns) - len(faulty)} of {len(turns)} without fault")
    if faulty:
        print(f"  {dict(faults)} in {faulty}")


def report_crowds(seeds: range) -> None:
    stills, followed = {}, {}
    for seed in counting(seeds[: len(seeds) // 10], "Crowds"):
        size = 7 if seed % 3 else 15
        rig = random_rig(seed, size, full=0.75 + 0.05 * (seed // 3 % 6))
        stills[seed] = score_setting(rig, read_table(rig.frame(seed), rig.grid, True))
        if seed % 2:
            followed |= {(seed, i): Score(look) for i, look in enumerate(filling_up(seed, size))}
    tally("Simulated rigs 75% to 100% full, from nothing", stills)
    tally("Looks at simulated rigs followed from half full to full", followed)


def report_speed(seeds: range) -> None:
    times: dict[str, list[float]] = {"photos": [], "rigs": [], "following a move": []}
    for label in photos.labels():
        if (frame := photos.original(label["file"])).shape[:2] == (480, 640):
            times["photos"] += times_ms(
                partial(read_table, grid=photos.grid_of(label)), [frame] * 4
            )[1:]
    for seed in seeds[:12]:
        session = Session(random_rig(seed), seed)
        session.look(2)
        grid, frames = session.setting.grid, []
        times["rigs"] += times_ms(partial(read_table, grid=grid), [session.frame()] * 2)
        for point in sorted(set(range(grid.cell_count)) - set(session.setting.stones))[:3]:
            session.play(point)
            frames.append(session.frame())
        times["following a move"] += times_ms(session.watcher.see, frames)
    for name, each in times.items():
        if each:
            print(f"640 × 480, {name}: median {np.median(each):.0f} ms, most {max(each):.0f} ms")


NEED_PHOTOS = {"photos": report_photos, "variants": report_variants}
PARTS = {
    **NEED_PHOTOS,
    "rigs": report_rigs,
    "snapshots": report_snapshots,
    "hands": report_hands,
    "crowds": report_crowds,
    "turns": report_turns,
    "speed": report_speed,
}


if __name__ == "__main__":
    run_parts(PARTS, NEED_PHOTOS, photos, about=__doc__, count=600, seed=10_000)
