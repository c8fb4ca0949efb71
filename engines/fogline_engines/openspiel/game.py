"""One of OpenSpiel's games behind the game contract."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any

import pyspiel
from pydantic import Field

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Action, RandomBot, SeatRange, State, View, Viewer
from fogline_engines.core.guarded import GuardedGame
from fogline_engines.core.text import Text, check_length, folded
from fogline_engines.errors import BadConfig
from fogline_engines.openspiel.config import OpenSpielConfig, config_model
from fogline_engines.openspiel.displays.base import paragraphs, who
from fogline_engines.openspiel.encoder import OpenSpielEncoder, TensorOptions
from fogline_engines.openspiel.entry import Entry
from fogline_engines.openspiel.state import OpenSpielState
from fogline_engines.openspiel.variant import (
    Kind,
    Variant,
    hides_something,
    is_cooperative,
    load_variant,
    tensors_of,
)
from fogline_engines.training.tensors import Tensors

_PAGES = Path(__file__).with_name("pages")
_NOTHING_PUBLIC = "This game declares nothing public, so spectators see a match once it is over."


class OpenSpielGame(GuardedGame[OpenSpielConfig], Text):
    #: Stands for OpenSpiel 2.0.2, and the way that `state.py` draws its chance.
    rules_version = 1
    action_model = Annotated[int, Field(ge=0)]
    house_bots = MappingProxyType({"random": RandomBot})

    def __init__(self, name: str, entry: Entry, kind: Any) -> None:
        self.short_name, self.entry = name, entry
        self.name, self.title = f"openspiel.{name}", entry.title or kind.long_name
        self.has_hidden_state = hides_something(kind)
        self.cooperative = is_cooperative(kind, entry)
        self.summary = entry.summary or self._declared(kind)
        least = max(kind.min_num_players, 2)
        self.seats = entry.seats or SeatRange(least, least, least)
        self.config_model = config_model(self.name, entry, kind.parameter_specification)
        self.sample_configs = ({}, *entry.samples)

    def seat_range(self, config: OpenSpielConfig) -> SeatRange:
        seats = config.seat_count
        return SeatRange(seats, seats, seats) if seats else self.seats

    def check_seat_count(self, config: OpenSpielConfig, count: int) -> None:
        super().check_seat_count(config, count)
        try:
            config.parameters(count)
        except ValueError as fault:
            raise BadConfig(f"bad {self.name} config for {count} seats: {fault}") from None

    def _start(self, config: OpenSpielConfig, seed: Seed, setups: Sequence[Any]) -> State:
        return OpenSpielState(self.variant(config, len(setups)), Chance(seed))

    def variant(self, config: OpenSpielConfig, seats: int) -> Variant:
        return load_variant(self.short_name, tuple(config.parameters(seats).items()))

    def rules_text(self, config: Mapping[str, Any]) -> str:
        page = _PAGES / f"{self.short_name}.md"
        rules = f"# {self.title}\n\n{self.summary} OpenSpiel's documentation has its rules.\n"
        if page.exists():
            rules = page.read_text("utf-8")
        options = [f"`{name}` is {json.dumps(it)}" for name, it in config.items() if it is not None]
        return rules + (f"\nIn this match, {', '.join(options)}.\n" if options else "")

    def view_text(self, config: Mapping[str, Any], viewer: Viewer, view: View) -> str:
        seat = viewer if isinstance(viewer, int) else None
        if viewer == "public" and "state" not in view:
            text = view.get("public", "" if view["over"] else _NOTHING_PUBLIC)
        else:
            text = self.entry.display.describe(config, seat, view)
        scores = [f"{who(each, seat)}: {it:zg}" for each, it in enumerate(view.get("returns", ()))]
        how = "was cut short, since it went on too long" if view.get("cut_short") else "is over"
        ending = f"The match {how}. {', '.join(scores)}." if scores else ""
        return paragraphs(ending, text)

    def action_label(self, config: Mapping[str, Any], seat: int, view: View, action: Action) -> str:
        label: str = view["labels"][str(action)]
        return label

    def action_help(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int] | None
    ) -> str:
        labels = self.entry.display.abridged([*view["labels"].values()])
        return "\n".join(["Answer with one of these:", *labels])

    def read_action(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        text: str,
    ) -> object:
        check_length(text)
        typed = folded(text)
        for action, label in view["labels"].items():
            if typed in self.entry.display.short_forms(label):
                return int(action)
        return super().read_action(config, seat, view, legal, text)

    def _declared(self, kind: Any) -> str:
        moves = "move at once" if kind.dynamics == Kind.Dynamics.SIMULTANEOUS else "take turns"
        manner = "A cooperative game" if self.cooperative else "A game"
        hidden = ", and each sees only a part of it" if self.has_hidden_state else ""
        return f"{manner} from OpenSpiel. The players {moves}{hidden}."


class LearnableGame(OpenSpielGame, Tensors):
    encoder_class = OpenSpielEncoder
    encoder_options = TensorOptions


def make_game(name: str, entry: Entry) -> OpenSpielGame:
    theirs = entry.based_on or name
    kind = next(each for each in pyspiel.registered_games() if each.short_name == theirs)
    return (LearnableGame if tensors_of(kind, entry) else OpenSpielGame)(name, entry, kind)
