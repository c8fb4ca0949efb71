"""What the rules note as they go, for views to tell. Batches keep no log, and pass None."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules.records import EVENT_WIDTH, MOST_EVENTS

PASS, PLAY, REPLACE, ACTIVATE, SET_LIVE = range(5)
DRAW, REFRESH, BLADES, HEARTS, RECALL_LIVE, BOOST, UNTAP, CHARGE, TAP_OPPONENT = range(5, 14)
PERFORM, CHEER, POOL, LIVE_PASSED, LIVE_FAILED, TOTAL, POINT, ROUND = range(14, 22)


@rule
def note(log: Record, kind: int, me: Record, first: int, second: int, third: int) -> None:
    if log is not None:
        write(log, wide(kind), wide(me["number"]), wide(first), wide(second), wide(third))


@rule
def write(log: Record, kind: int, seat: int, first: int, second: int, third: int) -> None:
    if log["size"] < MOST_EVENTS:
        at = wide(log["size"]) * EVENT_WIDTH
        log["events"][at] = kind
        log["events"][at + 1] = seat
        log["events"][at + 2] = first
        log["events"][at + 3] = second
        log["events"][at + 4] = third
        log["size"] += 1
