"""The robot's table from frame to frame, as a Watcher sees it."""

from dataclasses import replace

import numpy as np

from benchmarks.large_boards.scenes import Setting, random_rig, with_hand
from benchmarks.large_boards.scoring import score_setting
from benchmarks.vision.scenes import cell_mm
from benchmarks.vision.scoring import Outcome
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.vision.reading import Frame, Sight, Status
from ttt_pi.vision.watcher import Watcher


class Session:
    """One camera and one Watcher, on a table that may be changed between looks."""

    def __init__(self, setting: Setting, seed: int = 0) -> None:
        self.setting = setting
        self.watcher = Watcher(setting.grid, setting.scene.board.on_crossings)
        self._renderer = Renderer(setting.optics, setting.room, seed)
        self._exposure, self._gains = self._renderer.meter(setting.scene)

    def frame(self) -> Frame:
        scene = self.setting.scene
        return self._renderer.render(scene, exposure=self._exposure, colour_gains=self._gains)

    def look(self, frames: int = 1) -> Sight:
        return [self.watcher.see(self.frame()) for _ in range(frames)][-1]

    def is_right(self, sight: Sight) -> bool:
        return score_setting(self.setting, sight.reading).outcome is Outcome.RIGHT

    def play(self, point: int) -> None:
        """Moves a spare onto a point."""
        before = self.setting
        spare, *spares = before.spares
        stones = {
            **before.stones,
            point: replace(spare, centre_mm=cell_mm(before.scene.board, point)),
        }
        scene = replace(before.scene, discs=(*stones.values(), *spares))
        self.setting = replace(before, scene=scene, stones=stones, spares=tuple(spares))

    def move_board(self, shift_mm: tuple[float, float], turn_deg: float = 0.0) -> None:
        """With its stones, which settle on their points."""
        before = self.setting
        board = before.scene.board
        centre_mm = tuple(np.add(board.centre_mm, shift_mm).tolist())
        board = replace(board, centre_mm=centre_mm, angle_deg=board.angle_deg + turn_deg)
        stones = {p: replace(s, centre_mm=cell_mm(board, p)) for p, s in before.stones.items()}
        scene = replace(before.scene, board=board, discs=tuple(stones.values()), trays=())
        self.setting = replace(before, scene=scene, stones=stones, spares=())


def filling_up(seed: int, size: int = 7) -> list[Outcome]:
    """How each look goes as a board is followed from half full to full."""
    last = random_rig(seed, size, full=1.0)
    session, outcomes = Session(last, seed), []
    points = np.random.default_rng(seed).permutation(list(last.stones)).tolist()
    for share in (0.0, 0.5, 0.7, 0.8, 0.9, 0.96, 1.0, 1.0):
        stones = {point: last.stones[point] for point in points[: round(share * len(points))]}
        scene = replace(last.scene, discs=(*stones.values(), *last.spares))
        session.setting = replace(last, scene=scene, stones=stones)
        session.watcher.interrupt()
        outcomes.append(score_setting(session.setting, session.look().reading).outcome)
    return outcomes[1:]


def faults_in_a_turn(seed: int) -> list[str]:
    """A hand reaches in and leaves a stone, then the board is pushed by about one line."""
    session, faults = Session(random_rig(seed), seed), []
    first = session.look(3)
    if not (first.settled and session.is_right(first)):
        return ["not read"]
    clear = session.setting
    session.setting = with_hand(clear, seed)
    covered = session.look(2)
    faults += ["hand read as ok"] * (covered.reading.status is Status.OK)
    faults += ["hand not outlined"] * (not covered.intruders_px)
    session.setting = clear
    session.play(min(set(range(clear.grid.cell_count)) - set(clear.stones)))
    after = session.look(3)
    if after.settled and session.is_right(after):
        moved_px = np.abs(np.subtract(after.reading.centres_px, first.reading.centres_px)).max()
        faults += ["renumbered"] * bool(moved_px > 1)
    else:
        faults.append(f"move {'misread' if after.settled else 'not read'}")
    faults += ["hand still outlined"] * bool(after.intruders_px)
    session.move_board((0.0, clear.scene.board.pitch_mm))
    sights = [session.look() for _ in range(3)]
    faults += ["slipped"] * any(
        s.reading.status is Status.OK and not session.is_right(s) for s in sights
    )
    return faults + ["lost after a push"] * (sights[-1].reading.status is not Status.OK)
