"""A card set: its cards, its named decks, and what makes a deck legal."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeAlias

from fogline_engines.core.guards import quote
from fogline_engines.errors import BadConfig
from fogline_engines.stage.formats.cards import MAX_NAME_LENGTH, Card, read_card
from fogline_engines.stage.formats.fields import (
    read_list,
    read_object,
    read_text,
    read_whole,
    within,
)
from fogline_engines.stage.rules.constants import (
    CARD_IDS,
    DECK_LIVES,
    DECK_MEMBERS,
    DECK_SIZE,
    MAX_AMOUNT,
    MAX_INSTRUCTIONS,
)

#: Copies by card id, in ascending order of id.
Deck: TypeAlias = dict[int, int]

#: Each is a file in `sets`. Stored replays depend on every value in them.
BUILT_IN = ("starter",)
_MAX_DECKS = 32


@dataclass(frozen=True)
class CardSet:
    name: str
    max_copies: int
    #: By id, ascending.
    cards: dict[int, Card]
    #: The first is the default.
    decks: dict[str, Deck]

    @cached_property
    def by_code(self) -> dict[str, Card]:
        """Codes are matched whatever their letter case."""
        return {card.code.casefold(): card for card in self.cards.values()}

    def card_by_code(self, code: object) -> Card:
        if type(code) is int and code in self.cards:
            return self.cards[code]
        if not isinstance(code, str) or code.strip().casefold() not in self.by_code:
            raise BadConfig(f"{self.name} has no card {quote(code)}")
        return self.by_code[code.strip().casefold()]

    def of_type(self, members: bool) -> list[Card]:
        return [card for card in self.cards.values() if card.is_member == members]

    def deck_of(self, copies_by_code: object) -> Deck:
        copies: Counter[int] = Counter()
        for code, count in read_object(copies_by_code, "a deck").items():
            copies.update(self.copies_of(code, count))
        return self.legal_deck(copies)

    def copies_of(self, code: object, count: object) -> Deck:
        card = self.card_by_code(code)
        return {card.id: read_whole(count, f"the count of {card.code}", 0, DECK_SIZE)}

    def legal_deck(self, copies: Mapping[int, int]) -> Deck:
        for fault in (*map(self.copies_fault, copies, copies.values()), self.size_fault(copies)):
            if fault:
                raise BadConfig(fault)
        return in_order(copies)

    def copies_fault(self, card: int, count: int) -> str | None:
        if count <= self.max_copies:
            return None
        return f"{count} copies of {self.cards[card].code}, but a deck may hold {self.max_copies}"

    def size_fault(self, copies: Mapping[int, int]) -> str | None:
        members = sum(count for card, count in copies.items() if self.cards[card].is_member)
        lives = sum(copies.values()) - members
        if (members, lives) == (DECK_MEMBERS, DECK_LIVES):
            return None
        return (
            f"a deck has {DECK_MEMBERS} members and {DECK_LIVES} lives, "
            f"but this has {members} and {lives}"
        )

    @cached_property
    def default_deck(self) -> Deck:
        """The first named deck; with none, an even spread over the set's costs and scores."""
        if self.decks:
            return next(iter(self.decks.values()))
        copies: Counter[int] = Counter()
        for members, wanted in ((True, DECK_MEMBERS), (False, DECK_LIVES)):
            cards = sorted(self.of_type(members), key=lambda card: (card.cost, card.score))
            if len(cards) * self.max_copies < wanted:
                raise BadConfig(
                    f"a deck needs {wanted} {'members' if members else 'lives'}, but {self.name} "
                    f"has {len(cards)} at {self.max_copies} copies each; add cards, raise "
                    "max_copies, or use pool mode"
                )
            copies.update(cards[pick * len(cards) // wanted].id for pick in range(wanted))
        return self.legal_deck(copies)

    def by_codes(self, deck: Deck) -> dict[str, int]:
        return {self.cards[card].code: count for card, count in deck.items()}

    def describe(self) -> dict[str, Any]:
        """The set as a file would give it, with its defaults filled in and its cards' text."""
        return {
            "name": self.name,
            "max_copies": self.max_copies,
            "cards": [card.describe() for card in self.cards.values()],
            "decks": {name: self.by_codes(deck) for name, deck in self.decks.items()},
        }


def in_order(copies: Mapping[int, int]) -> Deck:
    return {card: count for card, count in sorted(copies.items()) if count}


def read_card_set(data: object) -> CardSet:
    """`data` is the name of a built-in set, or the contents of a card file."""
    if isinstance(data, str):
        if data.casefold() not in BUILT_IN:
            raise BadConfig(
                f"no built-in card set is called {quote(data)}; there is {', '.join(BUILT_IN)}, "
                "and any other is given as the contents of its file"
            )
        return _built_in(data.casefold())
    fields = read_object(data, "a card set", ("name", "max_copies", "cards", "decks"))
    card_set = CardSet(
        name=read_text(fields.get("name", "Custom"), "name", MAX_NAME_LENGTH),
        max_copies=read_whole(fields.get("max_copies", 4), "max_copies", 1, MAX_AMOUNT),
        cards=_read_cards(fields.get("cards")),
        decks={},
    )
    decks = read_object(fields.get("decks", {}), "decks")
    for name in read_list(list(decks), "decks", _MAX_DECKS):
        title = read_text(name, "the name of a deck", MAX_NAME_LENGTH)
        with within(f"deck {quote(name)}"):
            if title.casefold() in map(str.casefold, card_set.decks):
                raise BadConfig("another deck has this name")
            card_set.decks[title] = card_set.deck_of(decks[name])
    return card_set


def _read_cards(data: object) -> dict[int, Card]:
    cards: dict[int, Card] = {}
    coded: dict[str, Card] = {}
    instructions = 0
    for number, entry in enumerate(read_list(data, "cards", CARD_IDS - 1), start=1):
        card = read_card(entry, number)
        with within(f"card {card.id} ({quote(card.name)})"):
            if card.id in cards:
                raise BadConfig(f"id is also that of {quote(cards[card.id].name)}")
            if twin := coded.get(card.code.casefold()):
                raise BadConfig(f"code {quote(card.code)} is also that of card {twin.id}")
            instructions += sum(len(ability.program) for ability in card.abilities.values())
            if instructions > MAX_INSTRUCTIONS:
                raise BadConfig(
                    f"a set's abilities may have {MAX_INSTRUCTIONS} instructions in all"
                )
        cards[card.id] = coded[card.code.casefold()] = card
    return dict(sorted(cards.items()))


def built_in_file(name: str) -> Path:
    return Path(__file__).parent / "sets" / f"{name}.json"


@cache
def _built_in(name: str) -> CardSet:
    return read_card_set(json.loads(built_in_file(name).read_bytes()))
