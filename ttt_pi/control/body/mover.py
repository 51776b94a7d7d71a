"""What the rest of the robot asks of an arm's motors, whichever kind they are."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque

from ttt_pi.hardware.tool import Tool
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.planner import Planner
from ttt_pi.motion.shaping import steps
from ttt_pi.motion.stations import Station

TRAIL_S = 1.0


class Mover(ABC):
    """Knows where it left the arm. Motors report nothing, so at first the pose is unknown."""

    def __init__(self, tool: Tool, planner: Planner) -> None:
        self.planner = planner
        self.is_slowed = False  # every planned motion runs at half speed
        self._tool = tool
        self._clock = asyncio.get_running_loop().time
        self._trail: deque[tuple[float, Floats]] = deque(maxlen=steps(TRAIL_S))  # when, and where
        self._station: Station | None = None
        self._is_parked = False

    @property
    def knows_pose(self) -> bool:
        return bool(self._trail)

    @property
    def is_parked(self) -> bool:
        return self._is_parked and self.knows_pose

    @property
    def ticks(self) -> Floats:
        return self._trail[-1][1]

    @property
    def driven_at_s(self) -> float:
        return self._trail[-1][0] if self._trail else 0.0

    def trail_since(self, time_s: float) -> list[Floats]:
        earlier = [ticks for sent_s, ticks in self._trail if sent_s < time_s]
        return earlier[-1:] + [ticks for sent_s, ticks in self._trail if sent_s >= time_s]

    def forget_pose(self) -> None:
        """The next park starts from wherever the arm may lie."""
        self._trail.clear()

    @property
    def grip_s(self) -> float:
        return max(self._tool.grip_s, self.planner.model.fit.grip_s)

    @property
    def release_s(self) -> float:
        return max(self._tool.release_s, self.planner.model.fit.release_s)

    @property
    def can_release_in_motion(self) -> bool:
        return True

    async def grip(self) -> None:
        self._tool.on()
        await asyncio.sleep(self.grip_s)

    async def release(self) -> None:
        self._tool.off()
        await asyncio.sleep(self.release_s)

    @abstractmethod
    def switch_off(self) -> None:
        """Stops the motors and the tool at once. Never fails."""

    @abstractmethod
    async def check(self) -> None:
        """Raises if the motors' controller does not answer. Moves nothing."""

    @abstractmethod
    async def wake(self) -> None:
        """Takes hold of the arm, after which its pose is known."""

    @abstractmethod
    async def park(self) -> None:
        """From anywhere, known or not."""

    @abstractmethod
    async def jump_to(self, ticks: Floats) -> None:
        """From anywhere, with no pieces on the table."""

    @abstractmethod
    async def go_to(self, goal: Station, *, carrying: bool = False) -> None:
        """From the park or another station."""

    @abstractmethod
    async def lower_to(self, goal: Station) -> None:
        """From the station that hovers over it."""

    async def snap_to(self, ticks: Floats) -> None:
        """A small step, as suddenly as the motors allow."""
        await self.glide_to(ticks)

    @abstractmethod
    async def glide_to(self, ticks: Floats, least_s: float = 0.0) -> None:
        """Directly, and in no less than `least_s`, for when no piece is in the way."""
