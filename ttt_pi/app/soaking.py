"""One simulated rig's share of a soak, and the sum of all shares."""

import logging
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ttt_pi.app.batch import Report
from ttt_pi.app.simulated_host import SimulatedHost
from ttt_pi.config import GameSettings
from ttt_pi.sim.clock import simulate
from ttt_pi.sim.person import Person
from ttt_pi.sim.referees.contest import Referee
from ttt_pi.sim.referees.deck import KINDS
from ttt_pi.sim.referees.games import GAMES, TICTACTOE
from ttt_pi.sim.referees.soak import Soak, SoakScore
from ttt_pi.sim.referees.xiangqi import XiangqiSoak
from ttt_pi.sim.rig.wear import WearLevel
from ttt_pi.sim.rig.whole import Rig, RigSpec

FAILURES = ("games_lost", "wrong_boards", "unsafe", "hangs")
COUNTS = (
    *("take_backs", "changes_of_game", "rotation_questions", "overrides"),
    *("false_alarms", "moves", "failed_calibrations"),
)
XIANGQI_COUNTS = (
    *("robot_captures", "person_captures", "illegal_moves", "tamperings"),
    *("restarts_mid_capture", "disturbed", "disturbed_in_faults"),
)


@dataclass(frozen=True)
class Share:
    spec: RigSpec
    games: int
    kinds: tuple[str, ...] = tuple(KINDS)
    game: str = TICTACTOE.name
    at_once: int = 1


def run_rig(share: Share, report: Report) -> SoakScore:
    logging.disable(logging.WARNING)  # every fault would be logged
    try:
        with TemporaryDirectory() as directory:
            return simulate(_soak(share, Path(directory), report))
    finally:
        logging.disable(logging.NOTSET)


def summarise(scores: Sequence[SoakScore]) -> dict[str, int]:
    failures, counts = total(scores, "failures"), total(scores, "counts")
    recovered, asked = total(scores, "recovered").total(), total(scores, "asked").total()
    is_xiangqi = any("disturbed" in score.counts for score in scores)
    return {
        "games": sum(score.games for score in scores),
        "faults": recovered + asked,
        "recovered": recovered,
        "asked": asked,
        **{name: failures[name] for name in FAILURES},
        **{name: counts[name] for name in COUNTS + XIANGQI_COUNTS * is_xiangqi},
    }


def total(scores: Sequence[SoakScore], name: str) -> Counter[str]:
    return sum((getattr(score, name) for score in scores), Counter[str]())


async def _soak(share: Share, directory: Path, report: Report) -> SoakScore:
    person, game = Person(Rig(share.spec)), GAMES[share.game]
    settings = GameSettings.model_validate({"name": game.name, "level": game.level})
    host = SimulatedHost(person.rig, directory, game=settings)
    await host.until_started()
    referee = Referee(person)
    if share.spec.wear is not WearLevel.NONE:
        report("calibrating", 0)
        await referee.calibrate()
    soak = (XiangqiSoak if share.spec.xiangqi else Soak)(
        person, host, share.kinds, game, share.at_once
    )
    if referee.score.calibration_passed is False:
        soak.score.counts["failed_calibrations"] += 1
        soak.score.notes.append("its calibration failed, so it played uncalibrated")
    for number in range(1, share.games + 1):
        await soak.play_game()
        soak.score.peak_memory_mb += _peak_memory_mb()
        report(f"game {number}" if number < share.games else "done", 1 / share.games)
    await host.kill()
    return soak.score


def _peak_memory_mb() -> list[int]:
    """Empty on Windows, which has no such call."""
    if sys.platform == "win32":
        return []
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return [resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit // 2**20]
