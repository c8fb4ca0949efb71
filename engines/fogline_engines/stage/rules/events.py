"""The events that the rules emit, for views to show. Batches keep none, and pass None."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules.records import EVENT_WIDTH, MAX_EVENTS

PASS, PLAY, REPLACE, ACTIVATE, SET_LIVE = range(5)
DRAW, REFRESH, BLADES, HEARTS, RECALL_LIVE, BOOST, UNTAP, CHARGE, TAP_OPPONENT = range(5, 14)
PERFORM, CHEER, POOL, LIVE_PASSED, LIVE_FAILED, TOTAL, POINT, ROUND = range(14, 22)


@rule
def emit(event_list: Record, kind: int, me: Record, first: int, second: int, third: int) -> None:
    if event_list is not None:
        write(event_list, wide(kind), wide(me["number"]), wide(first), wide(second), wide(third))


@rule
def write(event_list: Record, kind: int, seat: int, first: int, second: int, third: int) -> None:
    if event_list["size"] < MAX_EVENTS:
        at = wide(event_list["size"]) * EVENT_WIDTH
        event_list["events"][at] = kind
        event_list["events"][at + 1] = seat
        event_list["events"][at + 2] = first
        event_list["events"][at + 3] = second
        event_list["events"][at + 4] = third
        event_list["size"] += 1
