"""Running steps one after another, so that a fault in one does not hold up the others."""

from collections.abc import Awaitable, Callable, Iterable


async def each_in_turn(steps: Iterable[Callable[[], Awaitable[bool | None]]]) -> bool:
    """Whether any returned true. The first fault is raised once all have run."""
    outcomes, faults = [], []
    for step in steps:
        try:
            outcomes.append(await step())
        except Exception as fault:
            faults.append(fault)
    if faults:
        raise faults[0]
    return any(outcomes)
