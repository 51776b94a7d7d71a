"""The six tasks, on simulated rigs of each kind."""

import json
import subprocess
import sys
from pathlib import Path

TITLE = "The contest"
ROWS = (
    "--wear home --rigs 40",
    "--wear cheap --rigs 20",
    "--wear none --rigs 2",
    "--slowdown 5 --rigs 2",
    "--piece-mm 24 --rigs 2",
    "--backlash 2 --rigs 2",
    "--arm gantry --rigs 2",
    "--arm eezy-mk2 --rigs 2",
    "--arm four-joint --rigs 2",
    "--arm mearm --rigs 4",
    "--arm six-servo --rigs 4",
    "--config benchmarks/scara-90-130.toml --rigs 4",
)
SEED = 3007
HEADING = (
    "| Options | Calibrated | Rigs with 95/95 | Line touches | Error in mm: 95%, worst "
    "| Move in s: median, worst |\n|---|--:|--:|--:|--:|--:|"
)


def measure() -> str:
    method = f"Ours, simulated. Each row is `ttt-pi contest --seed {SEED}` with those options."
    rows = [row(options, _summary(options)) for options in ROWS]
    return "\n".join([method, "", HEADING, *rows])


def row(options: str, summary: dict) -> str:
    def figures(name: str, *shares: str) -> str:
        values = (summary[name][share] for share in shares)
        return ", ".join("none" if value is None else f"{value:.2f}" for value in values)

    return (
        f"| `{options}` | {summary['calibrations_passed']} "
        f"| {summary['full_scores']} of {summary['rigs']} "
        f"| {summary['line_touches']} in {summary['placements']} "
        f"| {figures('error_mm', 'p95', 'max')} | {figures('move_s', 'p50', 'max')} |"
    )


def _summary(options: str) -> dict:
    program = Path(sys.executable).with_name("ttt-pi")
    command = [program, "contest", "--json", "--seed", str(SEED), *options.split()]
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)  # a poor score exits 1
    return json.loads(finished.stdout.splitlines()[-1])
