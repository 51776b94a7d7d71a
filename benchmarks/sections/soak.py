"""Whole games on calibrated simulated rigs, with three faults at once."""

from ttt_pi.app.batch import each_with_progress
from ttt_pi.app.soaking import FAILURES, Share, run_rig, summarise
from ttt_pi.motion.design import PRESETS
from ttt_pi.sim.rig.whole import RigSpec

TITLE = "Overlapping faults"
SEED, AT_ONCE, STONE_BOARD = 53521, 3, 7
# Each rig's game, its arm, and how many games it plays.
RIGS = (
    ("tictactoe", "scara", 10),
    ("gomoku", "scara", 3),
    ("tictactoe", "gantry", 6),
    ("tictactoe", "eezy-mk2", 11),
    ("gomoku", "gantry", 1),
    ("gomoku", "long-scara", 2),
) * 2
COLUMNS = ("games", "faults", "asked", *FAILURES, "overrides")


def shares(seed=SEED):
    for number, (game, arm, games) in enumerate(RIGS):
        board = (STONE_BOARD, PRESETS[arm].stone_pitch_mm) if game == "gomoku" else None
        spec = RigSpec(seed, number, arm=arm, stone_board=board)
        yield Share(spec, games, game=game, at_once=AT_ONCE)


def describe(results) -> str:
    """`results` are pairs of a share and its score."""
    groups = {}
    for share, score in results:
        groups.setdefault((share.game, share.spec.arm), []).append(score)
    total = summarise([score for _, score in results])
    titles = (name.replace("_", " ").capitalize() for name in COLUMNS)
    lines = [
        f"Simulated, on {len(results)} cheap rigs of our own that calibrated themselves, as "
        f"`ttt-pi soak --at-once {AT_ONCE}` runs them. Gomoku is on {STONE_BOARD} × {STONE_BOARD}. "
        '[Faults](faults.md#the-soak-test) gives the method. "Asked" counts the faults of turns '
        "in which the robot needed a person. `python -m benchmarks soak`",
        "",
        f"| Game | Arm | {' | '.join(titles)} |",
        "|---|---|" + "--:|" * len(COLUMNS),
    ]
    for names, scores in groups.items():
        counts = (str(summarise(scores)[name]) for name in COLUMNS)
        lines.append(f"| {' | '.join((*names, *counts))} |")
    lines += [
        f"| All | | {' | '.join(str(total[name]) for name in COLUMNS)} |",
        "",
        f"The games held {total['take_backs']} take-backs, {total['changes_of_game']} changes of "
        f"game and {total['rotation_questions']} questions about the board's rotation. With no "
        "hand in the picture and no stalled servo, a reported hand is a false alarm. "
        f"False alarms: {total['false_alarms']} in {total['moves']} moves.",
    ]
    notes = [f"- {s.spec.arm}, {s.game}, {note}" for s, score in results for note in score.notes]
    return "\n".join([*lines, *["", "Every failure:", ""] * bool(notes), *notes]) + "\n"


def measure() -> str:
    planned = list(shares())
    return describe(list(zip(planned, each_with_progress(run_rig, planned, None), strict=True)))
