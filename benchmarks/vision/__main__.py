"""Prints the figures that docs/vision.md quotes."""

from collections import Counter

import numpy as np
from rich.console import Console
from rich.progress import track

from benchmarks.parts import run_parts
from benchmarks.vision import photos, sequences, timing, videos
from benchmarks.vision.scenes import random_shot
from benchmarks.vision.scoring import Outcome, Score, score_shot, score_variant, spare_counts
from ttt_pi.vision.reading import Status
from ttt_pi.vision.table import read_table


def counting(seeds: range, what: str):
    console = Console(stderr=True)
    return track(seeds, what, console=console, transient=True, disable=not console.is_terminal)


def tally(what: str, scores: dict[int, Score]) -> None:
    counts = Counter(score.outcome for score in scores.values())
    wrong = [seed for seed, score in scores.items() if score.outcome is Outcome.WRONG]
    print(
        f"{what}: {counts[Outcome.RIGHT]} of {len(scores)} right "
        f"({counts[Outcome.RIGHT] / max(len(scores), 1):.1%}), "
        f"{counts[Outcome.REFUSED]} refused otherwise, {len(wrong)} wrong {wrong or ''}"
    )
    spares = [score.spares_right for score in scores.values() if score.spares_right is not None]
    if spares:
        print(f"  every spare right in {np.mean(spares):.1%} of {len(spares)}")


def report_stills(_: range) -> None:
    right, spares = [], []
    for label in photos.stills():
        _, reading = photos.original(label["file"])
        right.append((reading.status, reading.cells) == (label["status"], label.get("cells", "")))
        if "spares" in label:
            spares.append(spare_counts(reading) == label["spares"])
    print(f"Photos: {sum(right)} of {len(right)} right, {sum(spares)} of {len(spares)} with spares")


def report_variants(seeds: range) -> None:
    clear, covered = {}, {}
    for seed in counting(seeds, "Variants"):
        variant = photos.random_variant(seed)
        scores = clear if variant.label["status"] == Status.OK else covered
        scores[seed] = score_variant(variant, read_table(variant.frame))
    tally("Variants of the clear photos", clear)
    tally("Variants with a hand over the board", covered)


def report_videos(_: range) -> None:
    for label in photos.labels():
        if "positions" in label:
            sights = videos.watch(label["file"])
            seen, angles = videos.positions(sights), videos.followed_angles_deg(sights)
            print(
                f"{label['file']}: {len(seen)} positions, "
                f"{'as' if seen == label['positions'] else 'NOT as'} labelled; "
                f"{angles[0]:+.0f}° to {angles[-1]:+.0f}° "
                f"in steps of at most {np.abs(np.diff(angles)).max():.1f}°"
            )


def report_scenes(seeds: range) -> None:
    clear, covered = {}, {}
    for seed in counting(seeds, "Scenes"):
        shot = random_shot(seed)
        (covered if shot.covered else clear)[seed] = score_shot(shot, read_table(shot.frame))
    tally("Simulated scenes", clear)
    for part in ("centre", "piece", "spare"):
        misses = [mm for score in clear.values() for mm in getattr(score, f"{part}_misses_mm")]
        if misses:
            p50, p95 = np.percentile(misses, [50, 95])
            print(f"  {part} error: median {p50:.2f} mm, 95th percentile {p95:.2f} mm")
    tally("Simulated scenes with a hand over a cell", covered)


def report_intruders(seeds: range) -> None:
    rigs = seeds[: max(len(seeds) // 25, 1)]
    seen = sum(map(sequences.sees_a_hand_beside_the_board, counting(rigs, "Hands")))
    alarms = [event for seed in counting(rigs, "Alarms") for event in sequences.false_alarms(seed)]
    print(f"Simulated hands beside the board: {seen} of {len(rigs)} outlined")
    print(f"  false alarms: {len(alarms)} in {8 * len(rigs)} harmless events {alarms or ''}")


def report_speed(_: range) -> None:
    results = timing.per_frame_ms()
    yardstick_ms = np.median(results["Canny and findContours"])
    for name, times in results.items():
        p50, p95 = np.percentile(times, [50, 95])
        print(f"{name}: median {p50:.1f} ms ({p50 / yardstick_ms:.1f} ×), p95 {p95:.1f} ms")
    for (width, height), time_ms in timing.by_size_ms().items():
        print(f"From nothing at {width} × {height}: {time_ms:.0f} ms")


NEED_PHOTOS = {"stills": report_stills, "variants": report_variants, "videos": report_videos}
PARTS = {
    **NEED_PHOTOS,
    "scenes": report_scenes,
    "intruders": report_intruders,
    "speed": report_speed,
}


if __name__ == "__main__":
    run_parts(PARTS, NEED_PHOTOS, photos, about=__doc__, count=2000, seed=300_000)
