"""One seat's knowledge of a match, and records that fit it."""

from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import View
from fogline_engines.core.views import plain
from fogline_engines.kernels.jit import Record, cpu_kernel
from fogline_engines.stage.inference.decks import DeckRules, NoSuchCard, Pile
from fogline_engines.stage.inference.tracking import Tracker
from fogline_engines.stage.rules import moves
from fogline_engines.stage.rules.constants import NOBODY, SEATS
from fogline_engines.stage.rules.records import SEAT, SHARED
from fogline_engines.stage.ruleset import Ruleset
from fogline_engines.stage.views import known_seat, known_shared, stored_events, zone

_MAX_DEALS_TRIED = 40
#: Where the card is that a viewer was not shown with an event.
_ZONE_AFTER = {"draw": "hand", "recall_live": "hand", "set_live": "lives", "charge": "charged"}


@cpu_kernel
def _list_legal(shared: Record, seats: Record, card_tables: Record) -> None:
    moves.list_legal(shared[0], seats[shared[0]["to_act"]], card_tables[0])


class Beliefs:
    def __init__(self, ruleset: Ruleset, seat: int) -> None:
        self.ruleset, self._seat = ruleset, seat
        self._rules = DeckRules(ruleset)
        self._trackers = [Tracker(ruleset.card_table, self._rules.lives) for _ in range(SEATS)]
        self._view: View = {}
        self._known: tuple[Record, Record] | None = None

    def observe(self, view: View) -> None:
        view = plain(view)
        if view == self._view:  # every action changes a view
            return
        self._view, self._known = view, None
        for number, tracker in enumerate(self._trackers):
            events = [event for event in view["events"] if event["seat"] == number]
            tracker.observe(view["seats"][number], events)

    def sample(self, chance: Chance) -> tuple[Record, Record]:
        """An array of one shared record, and one of the two seats' records."""
        self._known = self._known or (
            np.array([known_shared(self._view)], SHARED),
            np.array([known_seat(self._view, number) for number in range(SEATS)], SEAT),
        )
        shared, seats = (records.copy() for records in self._known)
        shared["key"] = chance.seed().key
        for number, seat in enumerate(seats):
            zones = self._hidden_zones(number, chance)
            seat["charged_size"] = len(zones["charged"])
            for name, cards in zones.items():
                seat[name][: len(cards)] = cards
        if shared["to_act"].item() != NOBODY:
            _list_legal(shared, seats, self.ruleset.card_table)
        return shared, seats

    def event_lists(self, seats: Record) -> Record:
        """The latest events, with what the seat was not shown of them taken from a sample."""
        names = set(_ZONE_AFTER.values())
        zones = [{name: zone(seat, name).tolist() for name in names} for seat in seats]
        events: list[dict[str, Any]] = []
        for event in reversed(self._view["events"]):
            number, kind = event["seat"], event["type"]
            if kind in _ZONE_AFTER and "card" not in event:
                event = event | {"card": zones[number][_ZONE_AFTER[kind]].pop()}
            events.append(event)
            if kind == "total" and number != self._seat:
                shortfalls = self._trackers[number].shortfalls
                failed = {"type": "live_failed", "seat": number}
                for live in reversed(zones[number]["lives"]):
                    events.append(failed | {"card": live, "missing": shortfalls[live]})
        return stored_events(events[::-1], seats)

    def _hidden_zones(self, number: int, chance: Chance) -> dict[str, list[int]]:
        tracker = self._trackers[number]
        for _ in range(_MAX_DEALS_TRIED):
            with suppress(NoSuchCard):
                return self._deal(number, tracker, chance)
        # Only what was missed between views can leave no deal, so go by the latest alone.
        afresh = Tracker(self.ruleset.card_table, self._rules.lives)
        afresh.observe(self._view["seats"][number], [])
        return self._deal(number, afresh, chance)

    def _deal(self, number: int, tracker: Tracker, chance: Chance) -> dict[str, list[int]]:
        """The places with the fewest cards that fit them are filled first."""
        shown, lives = self._view["seats"][number], self._rules.lives
        pile = Pile(self._rules, tracker.certain, tracker.in_sight, chance)
        zones: dict[str, list[int]] = {"deck": []}
        is_opposing = number != self._seat
        if tracker.deck_at_most is not None:
            left = tracker.deck_at_most.copy()
            spare_lives = sum(card in lives for card in pile.cards)
            spare_lives -= is_opposing * (shown["lives_size"] + tracker.lives_in_hand)
            for _ in range(shown["deck_size"]):
                card = pile.take({it for it in +left if spare_lives > 0 or it not in lives})
                left -= Counter([card])
                spare_lives -= card in lives
                zones["deck"].append(card)
        if is_opposing:
            zones["lives"] = [pile.take(choices) for choices in tracker.set_lives]
            zones["hand"] = [pile.take(lives) for _ in range(tracker.lives_in_hand)]
        chance.shuffle(pile.cards)
        for name in ("deck", "hand") if is_opposing else ("deck",):
            missing = shown[f"{name}_size"] - len(zones[name])
            zones[name] = pile.cards[:missing] + zones[name]
            del pile.cards[:missing]
        if tracker.deck_at_most is not None:
            chance.shuffle(zones["deck"])
        return zones | {"charged": pile.cards, "deck_list": sorted(pile.deck_list.elements())}
