"""What calibration says of builds that are broken on purpose."""

from benchmarks.broken_builds import BREAKAGES, calibrate
from ttt_pi.sim.clock import simulate

TITLE = "Builds that are broken on purpose"


def measure() -> str:
    outcomes = {name: simulate(calibrate(breakage)) for name, breakage in BREAKAGES.items()}
    rows = [
        f"| {name.capitalize()} | {'Yes' if outcome.is_named else '**No**'} "
        f"| {outcome.said.split('. ')[0]} |"
        for name, outcome in outcomes.items()
    ]
    named = sum(outcome.is_named for outcome in outcomes.values())
    stops = sum(outcome.hit_a_stop for outcome in outcomes.values())
    return "\n".join(
        [
            "Ours, simulated: one `cheap` reference rig (a MeArm for the claw), broken in one "
            "way at a time and calibrated through pixels by `python -m benchmarks broken_builds`. "
            "The diagnoses were developed on these same cases.",
            "",
            f"{named} of {len(outcomes)} were named rightly; {stops} sent a joint past its stop.",
            "",
            "| Fault | Named | The robot's first sentence |",
            "|---|---|---|",
            *rows,
        ]
    )
