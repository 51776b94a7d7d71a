"""A PCA9685 at the level of its registers, behind the calls that Blinka's I2C bus offers."""

from collections.abc import Callable

MODE1, LED0, PRESCALE = 0x00, 0x06, 0xFE
SLEEP, AUTO_INCREMENT, RESTART = 0x10, 0x20, 0x80
FULL = 0x1000  # in either count: always on, or always off
CHANNELS = 16
TICKS = 4096
BITS_A_BYTE = 9  # with its acknowledgement
EREMOTEIO = 121  # Linux's number, which `errno` lacks on other systems


class Pca9685:
    def __init__(self, clock_hz: float, before_change: Callable[[], None]) -> None:
        self.address = 0x40
        self.clock_hz = clock_hz
        self.answers = True
        self.on_bits: Callable[[int], None] = lambda count: None  # which take time on the bus
        self._before_change = before_change
        self._locked = False
        self.power_on_reset()

    def power_on_reset(self) -> None:
        self.registers = bytearray(256)
        self.registers[MODE1] = SLEEP | 0x01
        self.registers[PRESCALE] = 0x1E
        for channel in range(CHANNELS):
            self.registers[LED0 + 4 * channel + 3] = FULL >> 8
        self._pointer = 0

    @property
    def period_s(self) -> float:
        return TICKS * (self.registers[PRESCALE] + 1) / self.clock_hz

    def pulse_us(self, channel: int) -> float | None:
        at = LED0 + 4 * channel
        on, off = (int.from_bytes(self.registers[i : i + 2], "little") for i in (at, at + 2))
        if self.registers[MODE1] & SLEEP or (on | off) & FULL or on == off:
            return None
        return (off - on) % TICKS * self.period_s / TICKS * 1e6

    def try_lock(self) -> bool:
        was_free, self._locked = not self._locked, True
        return was_free

    def unlock(self) -> None:
        self._locked = False

    def writeto(
        self, address: int, buffer: bytes, *, start: int = 0, end: int | None = None
    ) -> None:
        self._acknowledge(address)
        data = bytes(buffer[start:end])
        self.on_bits(BITS_A_BYTE * (1 + len(data)))
        self._before_change()
        if data:
            self._pointer = data[0]
        for value in data[1:]:
            if self._pointer == MODE1:
                self.registers[MODE1] = value & ~RESTART
            elif self._pointer != PRESCALE or self.registers[MODE1] & SLEEP:
                self.registers[self._pointer] = value
            self._step()

    def readfrom_into(
        self, address: int, buffer: bytearray, *, start: int = 0, end: int | None = None
    ) -> None:
        self._acknowledge(address)
        for index in range(start, len(buffer) if end is None else end):
            buffer[index] = self.registers[self._pointer]
            self._step()

    def writeto_then_readfrom(
        self,
        address: int,
        buffer_out: bytes,
        buffer_in: bytearray,
        *,
        out_start: int = 0,
        out_end: int | None = None,
        in_start: int = 0,
        in_end: int | None = None,
    ) -> None:
        self.writeto(address, buffer_out, start=out_start, end=out_end)
        self.readfrom_into(address, buffer_in, start=in_start, end=in_end)

    def _acknowledge(self, address: int) -> None:
        if address != self.address or not self.answers:
            raise OSError(EREMOTEIO, "Remote I/O error")

    def _step(self) -> None:
        if self.registers[MODE1] & AUTO_INCREMENT:
            self._pointer = (self._pointer + 1) % len(self.registers)
