"""Whole games of gomoku on the large arms, and the smallest pitch that each arm manages."""

import json
import subprocess
import sys

TITLE = "Gomoku on the table"
GAMES = "benchmarks.stones games --arm ARM --seed 2030"
PITCHES = "benchmarks.stones pitch --arm ARM --seed 2030 --rigs 2"
LARGE_ARMS = ("long-scara", "gantry")


def measure() -> str:
    return describe(_run(GAMES, LARGE_ARMS), _run(PITCHES, ("scara", *LARGE_ARMS)))


def describe(games: list[dict], pitches: list[dict]) -> str:
    arms = list(dict.fromkeys(run["arm"] for run in pitches))
    return "\n".join(
        [
            "Ours, simulated, with 18 × 4 mm stones and `cheap` wear. The referee plays like a "
            "careful beginner, against each level and colour in turn. On one turn in five it "
            "moves, takes or swaps a stone, or moves one and also plays. It knows only the "
            "buttons, the lamps and the table. A wrong board ends a game unfinished. "
            f"`python -m {GAMES}` plays two games on each of five rigs, on 15 × 15 at 24 mm:",
            "",
            "| Arm | Games finished | Neighbours disturbed | Tamperings repaired "
            "| Error in mm: median, 95%, worst | Move in s: median, worst | Repair in s: median |",
            "|---|" + "--:|" * 6,
            *map(_games_row, games),
            "",
            "The error is from the point, so it includes leaning away from a neighbour. A move's "
            "time includes straightening one, and leaves out thinking, which adds up to "
            "`gomoku.think_s`.",
            "",
            f"**The smallest pitch.** In `python -m {PITCHES}`, a person rings points all over the "
            "board with four stones each (σ 0.8 mm, never overlapping), and the arm fills the "
            "holes. Two rigs are few, so leave a millimetre or two in hand.",
            "",
            f"| Pitch | {' | '.join(f'`{arm}`: holes filled, stones pushed' for arm in arms)} |",
            "|--:|" + "--:|" * len(arms),
            *(
                _pitch_row([run for run in pitches if run["pitch_mm"] == pitch_mm])
                for pitch_mm in dict.fromkeys(run["pitch_mm"] for run in pitches)
            ),
        ]
    )


def _games_row(run: dict) -> str:
    errors, moves = run["errors_mm"], run["move_s"]
    return (
        f"| `{run['arm']}` | {run.get('finished', 0)} of {run['games']} "
        f"| {run['disturbed']} in {run['placements']} | {run['repaired']} of {run['tamperings']} "
        f"| {errors['p50']:.2f}, {errors['p95']:.2f}, {errors['max']:.2f} "
        f"| {moves['p50']:.1f}, {moves['max']:.1f} | {run['repair_s']['p50']:.1f} |"
    )


def _pitch_row(runs: list[dict]) -> str:
    counts = (f"{run['filled']} of {run['holes']}, {run['disturbed']}" for run in runs)
    return f"| {runs[0]['pitch_mm']:g} mm | {' | '.join(counts)} |"


def _run(command: str, arms: tuple[str, ...]) -> list[dict]:
    commands = ([sys.executable, "-m", *command.replace("ARM", arm).split()] for arm in arms)
    said = (subprocess.check_output(each, encoding="utf-8") for each in commands)
    return [json.loads(line) for lines in said for line in lines.splitlines()]
