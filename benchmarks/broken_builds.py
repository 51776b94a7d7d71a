"""Builds that are broken on purpose, and what calibration should say of each.

python -m benchmarks.broken_builds [NAME...]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2

from ttt_pi.app.simulation import robot_on
from ttt_pi.sim.clock import simulate
from ttt_pi.sim.person import Person
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.referees.contest import Referee
from ttt_pi.sim.rig.whole import Rig, RigSpec

SPEC = RigSpec(seed=3)


@dataclass(frozen=True)
class Breakage:
    cause: str  # the robot must say these words
    wear: Callable = lambda wear: wear
    rig: Callable = lambda rig: None
    arm: str = "scara"


@dataclass(frozen=True)
class Outcome:
    said: str
    is_named: bool
    hit_a_stop: bool


def _setting(path, value):
    def change(rig):
        *owners, name = path.split(".")
        for owner in owners:
            rig = getattr(rig, owner)
        setattr(rig, name, value)

    return change


def _servo(joint, **faults):
    def change(wear):
        servos = [replace(s, **faults) if j == joint else s for j, s in enumerate(wear.servos)]
        return replace(wear, servos=tuple(servos))

    return change


def _lens(spoil):
    def change(rig):
        class Spoilt(Renderer):
            def render(self, *scene, **exposure):
                return spoil(super().render(*scene, **exposure))

        rig.camera.renderer = Spoilt(rig.wear.optics, rig.camera.renderer.room, rig.picture_seed)

    return change


def _low_camera(wear):
    return replace(wear, optics=replace(wear.optics, position_mm=(0, 0, 205), roll_deg=90))


def _no_sheet(rig):
    rig.table.sheet = replace(rig.table.sheet, prints=())


BREAKAGES = {
    "shoulder and elbow plugs swapped": Breakage(
        "plugs are swapped", rig=_setting("plugs", [1, 0, 2])
    ),
    "elbow and lift plugs swapped": Breakage("plugs are swapped", rig=_setting("plugs", [0, 2, 1])),
    "shoulder unplugged": Breakage(
        "shoulder servo does not move", rig=_setting("plugs", [None, 1, 2])
    ),
    "lift unplugged": Breakage("lift servo does not move", rig=_setting("plugs", [0, 1, None])),
    "servo supply off": Breakage("servo supply is on", rig=_setting("plugs", [None] * 3)),
    "elbow stops at its centre": Breakage("elbow servo stalls", _servo(1, heard_us=(500, 1500))),
    "shoulder has short travel": Breakage("shoulder stops", _servo(0, heard_us=(1110, 1890))),
    "elbow's horn loose": Breakage("elbow is stalled or loose", _servo(1, repeatability_deg=2.0)),
    "forearm 25 mm too long": Breakage(
        "Link 2 measures", lambda wear: replace(wear, link_errors_mm=(0, 25))
    ),
    "flag hidden": Breakage("flag cannot be seen", rig=_setting("arm.has_flag", False)),
    "flag printed at 150%": Breakage("same scale", lambda wear: replace(wear, flag_print=1.5)),
    "claw unplugged": Breakage(
        "claw never lifts", rig=_setting("magnet.is_weak", True), arm="mearm"
    ),
    "no sheet": Breakage("sheet is not in view", rig=_no_sheet),
    "camera too low": Breakage("Raise the camera", _low_camera),
    "camera out of focus": Breakage(
        "out of focus", rig=_lens(lambda f: cv2.GaussianBlur(f, (0, 0), 5))
    ),
    "room too dark": Breakage("too dark", rig=_lens(lambda frame: frame // 12)),
    "magnet dead": Breakage("never lifts it", rig=_setting("magnet.is_weak", True)),
}


async def calibrate(breakage: Breakage) -> Outcome:
    spec = replace(SPEC, arm=breakage.arm)
    rig = Rig(spec, breakage.wear(Rig(spec).wear))
    breakage.rig(rig)
    said = []
    async with robot_on(rig) as controller:

        def note(step):
            if step.after in ("fault", "verdict") and step.before != step.after:
                said.append(controller.status.message)

        controller.runner.listeners.append(note)
        await Referee(Person(rig)).calibrate()
    first = said[0] if said else ""
    hit_a_stop = any(servo.was_sent_past_stop for servo in rig.arm.servos)
    return Outcome(first, breakage.cause in first, hit_a_stop)


if __name__ == "__main__":
    for name in sys.argv[1:] or BREAKAGES:
        print(name, simulate(calibrate(BREAKAGES[name])), flush=True)
