"""The terms of play, as hosted matches and batches both take them, and the book made of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fogline_engines.errors import BadConfig
from fogline_engines.stage.formats.card_sets import CardSet, read_card_set
from fogline_engines.stage.formats.cards import TRIGGERS, Card
from fogline_engines.stage.formats.deck_lists import read_deck
from fogline_engines.stage.formats.fields import read_list, within
from fogline_engines.stage.rules.constants import (
    COLOURS,
    DECK_SIZE,
    EMPTY,
    LIVE,
    LONGEST_POOL,
    MEMBER,
    NOBODY,
)
from fogline_engines.stage.rules.records import BOOK
from fogline_engines.training.batch import whole_number

DEFAULT_CARDS = "starter"
TURN_LIMIT, LONGEST_TURN_LIMIT = 100, 1000


@dataclass(frozen=True)
class Ruleset:
    cards: CardSet
    #: In pool mode, the ids that members and lives are sampled from.
    pools: tuple[list[int], list[int]] | None
    turn_limit: int
    force_start_order: int

    def deck_list(self, setup: object) -> list[int]:
        """The ids that a seat's deal starts from. In pool mode the deal fills them in."""
        if self.pools is None:
            with within("bad deck"):
                deck = read_deck(self.cards, setup)
            return [card for card, count in deck.items() for _ in range(count)]
        if setup is not None:
            raise BadConfig("in pool mode the decks are dealt, so a seat brings none")
        return [EMPTY] * DECK_SIZE

    @cached_property
    def book(self) -> NDArray[np.void]:
        books = book_of(self.cards.cards.values())
        book = books[0]
        book["turn_limit"], book["first_leader"] = self.turn_limit, self.force_start_order
        book["pool_mode"] = self.pools is not None
        for name, pool in zip(("member_pool", "live_pool"), self.pools or ([], []), strict=True):
            book[name][: len(pool)] = pool
            book[f"{name}_size"] = len(pool)
        return books


def read_ruleset(
    cards: object = DEFAULT_CARDS,
    pool: object = False,
    pool_members: object = None,
    pool_lives: object = None,
    turn_limit: object = TURN_LIMIT,
    force_start_order: object = NOBODY,
) -> Ruleset:
    card_set = read_card_set(cards)
    if not isinstance(pool, bool):
        raise BadConfig("pool must be true or false")
    if not pool and (pool_members is not None or pool_lives is not None):
        raise BadConfig("pool_members and pool_lives need pool to be true")
    pools = None
    if pool:
        pools = _read_pool(card_set, pool_members, True), _read_pool(card_set, pool_lives, False)
    else:
        read_deck(card_set, None)  # house bots bring no deck, so the set must yield one
    return Ruleset(
        card_set,
        pools,
        whole_number("turn_limit", turn_limit, 2, LONGEST_TURN_LIMIT),
        whole_number("force_start_order", force_start_order, NOBODY, 1),
    )


def _read_pool(cards: CardSet, codes: object, members: bool) -> list[int]:
    name, kind = ("pool_members", "member") if members else ("pool_lives", "live")
    listed = None if codes is None else read_list(codes, name, LONGEST_POOL)
    with within(name):
        pool = cards.of_type(members) if listed is None else list(map(cards.card_coded, listed))
        if not pool:
            raise BadConfig(f"there is no {kind} to sample")
        for card in pool:
            if card.is_member != members:
                raise BadConfig(f"{card.code} is not a {kind}")
    return [card.id for card in pool]


def book_of(cards: Iterable[Card]) -> NDArray[np.void]:
    """An array of one book, which holds these cards and no terms."""
    books = np.zeros(1, BOOK)
    fields = {name: books[name][0] for name in BOOK.names or ()}
    code, used = fields["code"].reshape(-1, 4), 0
    for card in cards:
        fields["type"][card.id] = MEMBER if card.is_member else LIVE
        for name in ("cost", "blades", "score", "group", "cheer"):
            fields[name][card.id] = getattr(card, name)
        fields["hearts"].reshape(-1, COLOURS)[card.id] = card.hearts
        fields["total_hearts"][card.id] = sum(card.hearts)
        for trigger, ability in card.abilities.items():
            program, size = 2 * card.id + TRIGGERS.index(trigger), len(ability.program)
            fields["program_start"][program], fields["program_size"][program] = used, size
            code[used : used + size] = ability.program
            used += size
    return books
