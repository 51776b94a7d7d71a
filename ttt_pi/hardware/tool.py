"""What holds a piece: an electromagnet or a suction pump, switched by one pin."""

import asyncio

from gpiozero import DigitalOutputDevice

# Seconds to take hold and to let go. A pump must build its vacuum and lose it again.
DWELLS_S = {"magnet": (0.06, 0.1), "pump": (0.5, 0.6), "claw": (0.25, 0.15)}
LONGEST_ON_S = 15.0  # a small magnet overheats


class Tool:
    def __init__(self, switch: DigitalOutputDevice, kind: str) -> None:
        self.grip_s, self.release_s = DWELLS_S[kind]
        self._switch = switch
        self._cut_off: asyncio.TimerHandle | None = None

    def on(self) -> None:
        self._cut_off = self._cut_off or asyncio.get_running_loop().call_later(
            LONGEST_ON_S, self.off
        )
        self._switch.on()

    def off(self) -> None:
        self._switch.off()
        if self._cut_off:
            self._cut_off.cancel()
            self._cut_off = None
