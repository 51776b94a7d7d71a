"""The whole vision, on other people's photos and on the simulator's scenes."""

from collections import Counter

import cv2
import numpy as np

from benchmarks.large_boards.scenes import random_rig, random_snapshot, with_hand
from benchmarks.large_boards.scoring import PHANTOM_MM, score_setting
from benchmarks.vision import photos, timing, videos
from benchmarks.vision.scenes import frame_with_no_board, random_shot
from benchmarks.vision.scoring import Outcome, Score, score_photo, score_shot
from benchmarks.vision.tops import top_misses_mm
from benchmarks.vision.xiangqi import Table, random_game
from ttt_pi.vision.reading import Status
from ttt_pi.vision.table import read_table

TITLE = "Vision: photos, the simulator's scenes, and speed"
FIRST_SEED = 400_000  # none from here on was used in development
SHOTS, LARGE_BOARDS, VARIANTS, NO_BOARDS = 2300, 30, 3, 100
WITH_NO_BOARD = {Status.NO_BOARD: Outcome.RIGHT, Status.OK: Outcome.WRONG}
HEADER = "| Input | Right | Refused | `ok` but wrong | Every spare right |\n|---|---|---|---|---|"


def row(name: str, scores: list[Score]) -> str:
    counts = Counter(score.outcome for score in scores)
    spares = [score.spares_right for score in scores if score.spares_right is not None]
    cells = [name, f"{counts[Outcome.RIGHT]} of {len(scores)}", counts[Outcome.REFUSED]]
    cells += [counts[Outcome.WRONG], f"{sum(spares)} of {len(spares)}" if spares else ""]
    return "| " + " | ".join(map(str, cells)) + " |"


def error_row(name: str, misses_mm: list[float]) -> str:
    median, most = np.percentile(misses_mm, [50, 95])
    return f"| {name} | {len(misses_mm)} | {np.mean(misses_mm):.2f} | {median:.2f} | {most:.2f} |"


def outside() -> str:
    if not photos.stills():
        return f"The photos were not in {photos.FOLDER.name}/, so they were not measured."
    rows = [
        row(about, [score_photo(photo, photo.read()) for photo in photos.stills(folder)])
        for folder, about in photos.FOLDERS.items()
    ]
    real = [photo for photo in photos.stills() if photo.folder != "rendered"]
    variants = [
        score_photo(photo, photo.read(photos.spoiled(photo, FIRST_SEED + seed)), any_rotation=True)
        for photo in real
        for seed in range(VARIANTS)
    ]
    rows.append(
        row("Those real photos rotated, scaled, warped, dimmed, tinted and shadowed", variants)
    )
    filmed = [
        videos.positions(videos.watch(name, every=2)) == positions
        for name, positions in videos.labelled().items()
    ]
    table = "\n".join([HEADER, *rows])
    return f"""\
Outside data. None of it was trained on, but its failures guided what was drawn, so expect less on
other boards. Some labels are their authors', and the rest are model-labelled.

{table}

{sum(filmed)} of {len(filmed)} videos pass through exactly their labelled positions."""


def simulated() -> str:
    shots: dict[bool, list[Score]] = {False: [], True: []}
    for shot in map(random_shot, range(FIRST_SEED, FIRST_SEED + SHOTS)):
        shots[shot.covered].append(score_shot(shot, read_table(shot.frame)))
    rigs, snapshots, hands = [], [], []
    for seed in range(FIRST_SEED, FIRST_SEED + LARGE_BOARDS):
        rig, snapshot = random_rig(seed), random_snapshot(seed)
        covered = with_hand(rig if seed % 2 else snapshot, seed)
        for scores, setting in ((rigs, rig), (snapshots, snapshot), (hands, covered)):
            scores.append(score_setting(setting, read_table(setting.frame(seed), setting.grid)))
    frames = map(frame_with_no_board, range(FIRST_SEED, FIRST_SEED + NO_BOARDS))
    bare = [Score(WITH_NO_BOARD.get(read_table(f).status, Outcome.REFUSED)) for f in frames]
    rows = [
        row("3 × 3: any paper, light and lens, with tilt to 35°", shots[False]),
        row("The same with a fingertip over a cell, where `obstructed` is right", shots[True]),
        row("15 × 15 rigs, up to 60% full", rigs),
        row("Snapshots of 4 × 4 to 19 × 19, with tilt to 45°", snapshots),
        row("Large boards with a hand over a point", hands),
        row("Clutter and no board, where `no_board` is right", bare),
    ]
    errors = [
        "| Error of the centre, in mm | Count | Mean | Median | 95th percentile |",
        "|---|---|---|---|---|",
    ]
    for name, scores, part in (
        ("Cells of 3 × 3 boards at least 150 pixels across", shots[False], "centre"),
        ("Pieces on them", shots[False], "piece"),
        ("Spares beside them", shots[False], "spare"),
        ("Stones on the 15 × 15 rigs", rigs, "piece"),
        ("Spares in their trays", rigs, "spare"),
    ):
        misses = [mm for s in scores for mm in getattr(s, f"{part}_misses_mm") if mm < PHANTOM_MM]
        errors.append(error_row(name, misses))
    seeds = range(FIRST_SEED, FIRST_SEED + LARGE_BOARDS)
    tops = [top_misses_mm(Table.random(seed), random_game(seed, 30)[-1]) for seed in seeds]
    name = f"Xiangqi pieces, on the {sum(map(bool, tops))} of {len(tops)} tables that were read"
    errors.append(error_row(name, [mm for misses in tops for mm in misses]))
    intro = "Simulated, by the simulator's own renderer, which draws nothing for training."
    return "\n".join([intro, "", HEADER, *rows, "", *errors])


def speed() -> str:
    times_ms = timing.per_frame_ms()
    yardstick_ms = np.median(times_ms[timing.YARDSTICK])
    rows = [
        f"| {name} | {np.median(each):.1f} | {np.median(each) / yardstick_ms:.1f} |"
        for name, each in times_ms.items()
    ]
    intro = (
        f"CPU time for a simulated 640 × 480 frame, on one core of a busy x86 virtual machine with "
        f"OpenCV {cv2.__version__}. Nothing was measured on a Pi. The ratios are steadier."
    )
    return "\n".join([intro, "", "| Work | Median, ms | Ratio |", "|---|---|---|", *rows])


def measure() -> str:
    cv2.setNumThreads(1)
    return "\n\n".join([outside(), simulated(), speed(), "`python -m benchmarks vision`"])
