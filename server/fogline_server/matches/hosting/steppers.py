"""The two ways to run matches' states: batched on the event loop, or each on a thread."""

import asyncio
from collections import defaultdict
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

from fogline_engines import Arena, Game
from fogline_server.matches.bus import Bus, match_address
from fogline_server.matches.commands import Request
from fogline_server.matches.hosting.live_match import LiveMatch, Stepper
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.referee.referee import Referee

STEP_THREADS = 4


class StepListener(Protocol):
    """The host, as its steppers see it."""

    def started(self, live: LiveMatch, so_far: Transcript, *, recovered: bool) -> None: ...

    def failed_to_start(self, so_far: Transcript, fault: Exception) -> None: ...

    def stepped(self, live: LiveMatch) -> None: ...

    def failed(self, live: LiveMatch, fault: Exception) -> None: ...

    def handle(self, live: LiveMatch, request: Request) -> None: ...


class BatchStepper(Stepper):
    """A game's matches share an arena, and all that are ready step in one call."""

    def __init__(self, host: StepListener, device: str) -> None:
        self._host, self._device = host, device
        self._arenas: dict[Game[Any], Arena] = {}
        self._ready: dict[LiveMatch, None] = {}

    def start(self, so_far: Transcript, *, recovered: bool) -> None:
        match, records = so_far
        try:
            if match.engine not in self._arenas:
                self._arenas[match.engine] = match.engine.arena(self._device)
            state = match.start_in(self._arenas[match.engine])
            referee = Referee(match, kind_of(match), state, records)
        except Exception as fault:
            self._host.failed_to_start(so_far, fault)
        else:
            self._host.started(LiveMatch(referee, self), so_far, recovered=recovered)

    def schedule(self, live: LiveMatch) -> None:
        self._ready[live] = None

    def hold(self, live: LiveMatch, request: Request) -> bool:
        self.step_ready()
        return False

    def release(self, live: LiveMatch) -> None:
        self._ready.pop(live, None)
        self._arenas[live.referee.match.engine].release(live.referee.progress.state)

    def step_ready(self) -> None:
        while self._ready:
            by_game = defaultdict(list)
            for live in self._ready:
                by_game[live.referee.match.engine].append(live)
            self._ready = {}
            for game, group in by_game.items():
                self._step(self._arenas[game], group)

    def _step(self, arena: Arena, group: Sequence[LiveMatch]) -> None:
        steps = [(live.referee.progress.state, live.referee.progress.actions) for live in group]
        try:
            faults = arena.apply(steps)
        except Exception as fault:
            faults = {state: fault for state, _ in steps}
        for live, (state, _) in zip(group, steps, strict=True):
            if faults and state in faults:
                self._host.failed(live, faults[state])
            else:
                self._host.stepped(live)


class ThreadStepper(Stepper):
    """Each match starts and steps on a thread, and the requests that come meanwhile wait."""

    def __init__(self, host: StepListener, bus: Bus, device: str) -> None:
        self._host, self._bus, self._device = host, bus, device
        self._pool = ThreadPoolExecutor(STEP_THREADS, "series")
        self._tasks: set[asyncio.Task[None]] = set()
        self._held: dict[LiveMatch, list[Request]] = {}

    def start(self, so_far: Transcript, *, recovered: bool) -> None:
        self._spawn(self._start(so_far, recovered=recovered))

    def schedule(self, live: LiveMatch) -> None:
        self._held[live] = []
        self._spawn(self._step(live))

    def hold(self, live: LiveMatch, request: Request) -> bool:
        self._held[live].append(request)
        return True

    def release(self, live: LiveMatch) -> None:
        self._held.pop(live, None)

    def cancel_all(self) -> None:
        for task in self._tasks:
            task.cancel()

    def shut_down(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _start(self, so_far: Transcript, *, recovered: bool) -> None:
        match, records = so_far
        kind, address = kind_of(match), match_address(match.id)
        held: list[Request] = []

        def catch_up() -> Referee:
            return Referee(match, kind, kind.start(match, self._device), records)

        self._bus.subscribe(address, held.append)
        try:
            live = LiveMatch(await asyncio.wrap_future(self._pool.submit(catch_up)), self)
        except Exception as fault:
            self._host.failed_to_start(so_far, fault)
            return
        finally:
            self._bus.unsubscribe(address, held.append)
        self._host.started(live, so_far, recovered=recovered)
        for request in held:
            self._host.handle(live, request)

    async def _step(self, live: LiveMatch) -> None:
        progress, fault = live.referee.progress, None
        try:
            await asyncio.wrap_future(self._pool.submit(progress.state.apply, progress.actions))
        except Exception as error:
            fault = error
        if (held := self._held.pop(live, None)) is None:
            return  # it has been released
        if fault:
            self._host.failed(live, fault)
        else:
            self._host.stepped(live)
        for request in held:
            self._host.handle(live, request)
