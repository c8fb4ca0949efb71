"""What Fogline must know of a game that OpenSpiel does not declare."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from fogline_engines.core.contract import SeatRange
from fogline_engines.openspiel.displays.base import Display
from fogline_engines.openspiel.options import Option

Parameters: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    #: The parameters that a client may set. The others keep OpenSpiel's defaults, or `fixed`.
    options: Mapping[str, Option] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)
    #: For a game whose parameter `seats_option` is the number of seats.
    seats: SeatRange | None = None
    seats_option: str = "players"
    #: Makes OpenSpiel's parameters from options that are each within their bounds. It raises
    #: ValueError if they do not go together.
    prepare: Callable[[Parameters], Parameters] = dict
    #: For a preset: OpenSpiel's name for the game.
    based_on: str | None = None
    title: str | None = None
    summary: str | None = None
    display: Display = field(default_factory=Display)
    #: Each seat's side in one of OpenSpiel's states. Without it, every seat is for itself.
    sides: Callable[[Any], Sequence[int]] | None = None
    #: Whether the score is what counts, and not the rank.
    by_score: bool = False
    #: For a game whose returns are all equal, although OpenSpiel does not declare so.
    cooperative: bool = False
    #: OpenSpiel's strings and tensors that views leave out, by their names in a view.
    withheld: frozenset[str] = frozenset()
    #: The most seats with which OpenSpiel can resample a state. With more, some games crash.
    resamples_up_to: int = 0
    #: Why no other state can be made that a seat cannot tell apart, if that is so.
    unchecked: str | None = None
    #: Whether OpenSpiel's tensor tells a seat something that its strings do not.
    tensor_tells_more: bool = False
    #: For a game that OpenSpiel lets go on for ever: the steps after which a match is cut short.
    max_steps: int | None = None
    #: Further options with which the conformance suite plays it.
    samples: Sequence[Mapping[str, Any]] = ()
