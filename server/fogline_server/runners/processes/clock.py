"""What a bot is charged for a move, as the runner measures it."""

import time

from fogline_server.runners.processes.process import BotProcess

#: A move may sleep or block for this long, and twice its own time, before that is charged too.
FREE_IDLE_MS = 2000


class WallClock:
    def __init__(self, process: BotProcess) -> None:
        self._process = process
        self._free_ms = self._started = 0.0
        #: For the latest move.
        self.charge_ms = 0

    def start(self, move_ms: int, free_ms: int = 0) -> None:
        self._free_ms, self._started = free_ms, time.monotonic()

    def stop(self) -> None:
        self.charge_ms = self.used_ms()

    def used_ms(self) -> int:
        return max(int(self._spent_ms() - self._free_ms), 0)

    def _spent_ms(self) -> float:
        return 1000 * (time.monotonic() - self._started)


class CpuClock(WallClock):
    """Charges the CPU time of all the bot's processes, and suspends them between moves.

    Whatever it does manage to use between moves is charged to the next one.
    """

    def __init__(self, process: BotProcess) -> None:
        super().__init__(process)
        self._cpu_ms = self._idle_ms = 0.0
        self.stop()
        self.charge_ms = 0

    def start(self, move_ms: int, free_ms: int = 0) -> None:
        self._free_ms = free_ms
        self._idle_ms = self._process.idle_ms + FREE_IDLE_MS + 2 * move_ms
        self._process.resume()

    def stop(self) -> None:
        self._process.suspend()
        super().stop()
        self._cpu_ms = self._process.tree.cpu_ms

    def _spent_ms(self) -> float:
        idle_ms = max(self._process.idle_ms - self._idle_ms, 0)
        return self._process.tree.cpu_ms - self._cpu_ms + idle_ms
