"""The two ways to run matches' states: batched on the event loop, or each on a thread."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, Protocol

from fogline_engines import Arena, Game, State
from fogline_server.matches.commands import Request
from fogline_server.matches.hosting.live_match import LiveMatch, Stepper
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.referee.referee import Referee
from fogline_server.workers.pools import Pool
from fogline_server.workers.supervision import Tasks

#: A step that is quicker than this always runs on the event loop: a thread would cost as much.
QUICK_STEP_S = 0.0002
#: The event loop's time for slower ones, before each commit. The rest go to a thread.
SLOW_STEPS_BUDGET_S = 0.002


class StepListener(Protocol):
    """The host, as its steppers see it."""

    def started(self, live: LiveMatch, so_far: Transcript, *, recovered: bool) -> None: ...

    def failed_to_start(self, so_far: Transcript, fault: Exception) -> None: ...

    def stepped(self, live: LiveMatch) -> None: ...

    def failed(self, live: LiveMatch, fault: Exception) -> None: ...

    def handle(self, live: LiveMatch, request: Request) -> None: ...


class ThreadStepper(Stepper):
    """Each match starts and steps on a thread, and the requests that come meanwhile wait."""

    def __init__(self, host: StepListener, pool: Pool, device: str) -> None:
        self._host, self._pool, self._device = host, pool, device
        self._tasks = Tasks("a step on a thread")
        self._held: dict[LiveMatch, list[Request]] = {}

    def start(self, so_far: Transcript, *, recovered: bool, stepper: Stepper | None = None) -> None:
        """`stepper` goes on from there, if it is another."""
        self._tasks.start(self._start(so_far, stepper or self, recovered=recovered))

    def schedule(self, live: LiveMatch) -> None:
        if live not in self._held:
            self._held[live] = []
            self._tasks.start(self._step(live))

    def is_stepping(self, live: LiveMatch) -> bool:
        return live in self._held

    def hold(self, live: LiveMatch, request: Request) -> bool:
        self._held[live].append(request)
        return True

    def release(self, live: LiveMatch) -> None:
        self._held.pop(live, None)

    def cancel_all(self) -> None:
        self._tasks.cancel_all()

    async def _start(self, so_far: Transcript, stepper: Stepper, *, recovered: bool) -> None:
        match, kind = so_far.match, kind_of(so_far.match)
        try:
            referee = await self._pool.run(
                match.payer, _caught_up, so_far, lambda: kind.start(match, self._device)
            )
        except Exception as fault:
            self._host.failed_to_start(so_far, fault)
        else:
            self._host.started(LiveMatch(referee, stepper), so_far, recovered=recovered)

    async def _step(self, live: LiveMatch) -> None:
        referee, viewers, fault = live.referee, live.referee.audience.viewers, None

        def step() -> float:
            began = time.thread_time()
            referee.progress.apply_and_look(viewers)
            return time.thread_time() - began

        try:
            live.step_s = await self._pool.run(referee.match.payer, step)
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


class BatchStepper(Stepper):
    """A game's matches share an arena, and all that are ready step in one call.

    In a plain `Arena` each state stands alone, so whatever is slow there moves to `threads`.
    """

    def __init__(self, host: StepListener, threads: ThreadStepper, device: str) -> None:
        self._host, self._threads, self._device = host, threads, device
        self._arenas: dict[Game[Any], Arena] = {}
        self._ready: dict[LiveMatch, None] = {}

    def start(self, so_far: Transcript, *, recovered: bool) -> None:
        match, records = so_far
        try:
            if match.engine not in self._arenas:
                self._arenas[match.engine] = match.engine.arena(self._device)
            arena = self._arenas[match.engine]
            if type(arena) is Arena and (records or match.has_large_options):
                self._threads.start(so_far, recovered=recovered, stepper=self)
                return
            referee = _caught_up(so_far, lambda: match.start_in(arena))
        except Exception as fault:
            self._host.failed_to_start(so_far, fault)
        else:
            self._host.started(LiveMatch(referee, self), so_far, recovered=recovered)

    def schedule(self, live: LiveMatch) -> None:
        self._ready[live] = None

    def hold(self, live: LiveMatch, request: Request) -> bool:
        self.step_ready()
        return self._threads.is_stepping(live) and self._threads.hold(live, request)

    def release(self, live: LiveMatch) -> None:
        self._ready.pop(live, None)
        self._threads.release(live)
        self._arenas[live.referee.match.engine].release(live.referee.progress.state)

    def step_ready(self) -> None:
        budget_s = SLOW_STEPS_BUDGET_S
        while self._ready:
            batches: dict[Arena, list[LiveMatch]] = defaultdict(list)
            ready, self._ready = sorted(self._ready, key=attrgetter("step_s")), {}
            for live in ready:
                arena = self._arenas[live.referee.match.engine]
                if type(arena) is not Arena:
                    batches[arena].append(live)
                elif live.step_s < QUICK_STEP_S or (budget_s := budget_s - live.step_s) > 0:
                    self._step_alone(live)
                else:
                    self._threads.schedule(live)
            for arena, group in batches.items():
                self._step_together(arena, group)

    def _step_alone(self, live: LiveMatch) -> None:
        progress, began = live.referee.progress, time.thread_time()
        try:
            progress.state.apply(progress.actions)
        except Exception as fault:
            self._host.failed(live, fault)
        else:
            self._host.stepped(live)
        live.step_s = time.thread_time() - began

    def _step_together(self, arena: Arena, group: Sequence[LiveMatch]) -> None:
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


def _caught_up(so_far: Transcript, start: Callable[[], State]) -> Referee:
    return Referee(so_far.match, kind_of(so_far.match), start(), so_far.records)
