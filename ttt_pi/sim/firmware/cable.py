"""The USB serial cable, and the port that stands in for pyserial's at the Pi's end of it."""

import asyncio
import errno
from collections import deque

from ttt_pi.sim.firmware.board import Board

BITS_PER_BYTE, USB_LATENCY_S = 10, 0.001


class Cable:
    """The board has its own supply, so with the cable out it finishes what it has queued."""

    def __init__(self, board: Board, resets_on_open: bool = True) -> None:
        self.board, self.resets_on_open = board, resets_on_open
        self.is_plugged = True
        self.bytes_sent = 0
        self._port: StandInSerial | None = None
        self._garbled_lines, self._garbled_byte = 0, 1
        board.transmit = self._from_board

    def open(self, device: str = "", baud: int = 115200) -> "StandInSerial":
        if not self.is_plugged:
            raise OSError(errno.ENOENT, f"could not open port {device}: No such file or directory")
        if self._port and self._port.is_open:
            raise OSError(errno.EAGAIN, f"could not exclusively lock port {device}")
        self._port = StandInSerial(self, baud)
        if self.resets_on_open:
            self.board.reset()
        return self._port

    def pull(self) -> None:
        self.is_plugged = False
        if self._port:
            self._port.is_open = False

    def plug(self) -> None:
        """A port that was open stays dead: the device is a new one."""
        self.is_plugged = True

    def garble(self, lines: int = 1, byte: int = 1) -> None:
        """Flips one bit of that byte, in each of the next lines to the board."""
        self._garbled_lines, self._garbled_byte = lines, byte

    def to_board(self, line: bytes) -> None:
        if self._garbled_lines and len(line) > self._garbled_byte + 1:
            self._garbled_lines -= 1
            damaged = bytearray(line)
            damaged[self._garbled_byte] ^= 0x04
            line = bytes(damaged)
        if self.is_plugged:
            self.board.receive(line)

    def _from_board(self, data: bytes) -> None:
        if self._port and self._port.is_open:
            self._port.arrive(data)


class StandInSerial:
    def __init__(self, cable: Cable, baud: int) -> None:
        self.is_open = True
        self._cable, self._baud = cable, baud
        self._loop = asyncio.get_running_loop()
        self._incoming: deque[tuple[float, bytes]] = deque()
        self._sent_by_s = self._received_by_s = 0.0

    def write(self, data: bytes) -> int:
        self._require_open()
        self._cable.bytes_sent += len(data)
        for line in data.splitlines(keepends=True):
            self._sent_by_s = self._after(self._sent_by_s, line)
            self._loop.call_at(self._sent_by_s, self._cable.to_board, self._as_heard(line))
        return len(data)

    def read(self, size: int = 1) -> bytes:
        self._require_open()
        data, now_s = b"", self._loop.time()
        while self._incoming and self._incoming[0][0] <= now_s:
            data += self._incoming.popleft()[1]
        if data[size:]:
            self._incoming.appendleft((now_s, data[size:]))
        return data[:size]

    def close(self) -> None:
        self.is_open = False

    def arrive(self, data: bytes) -> None:
        self._received_by_s = self._after(self._received_by_s, data)
        self._incoming.append((self._received_by_s, self._as_heard(data)))

    def _after(self, free_at_s: float, data: bytes) -> float:
        begins_s = max(free_at_s, self._loop.time() + USB_LATENCY_S)
        return begins_s + len(data) * BITS_PER_BYTE / self._baud

    def _as_heard(self, data: bytes) -> bytes:
        return data if self._baud == self._cable.board.baud else b"\xfe" * len(data)

    def _require_open(self) -> None:
        if not self.is_open:
            raise OSError(errno.EIO, "device disconnected")
