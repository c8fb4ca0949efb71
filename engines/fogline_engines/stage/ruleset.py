"""The cards and options that a match or a batch plays with, and their table for kernels."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.guards import true_or_false, whole_number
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
    MAX_POOL_SIZE,
    MEMBER,
    NOBODY,
)
from fogline_engines.stage.rules.records import CARD_TABLE

DEFAULT_CARDS = "starter"
TURN_LIMIT, MAX_TURN_LIMIT = 100, 1000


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
    def card_table(self) -> NDArray[np.void]:
        card_tables = build_card_table(self.cards.cards.values())
        card_table = card_tables[0]
        card_table["turn_limit"], card_table["first_leader"] = (
            self.turn_limit,
            self.force_start_order,
        )
        card_table["pool_mode"] = self.pools is not None
        for name, pool in zip(("member_pool", "live_pool"), self.pools or ([], []), strict=True):
            card_table[name][: len(pool)] = pool
            card_table[f"{name}_size"] = len(pool)
        return card_tables


def read_ruleset(
    cards: object = DEFAULT_CARDS,
    pool: object = False,
    pool_members: object = None,
    pool_lives: object = None,
    turn_limit: object = TURN_LIMIT,
    force_start_order: object = NOBODY,
) -> Ruleset:
    card_set = read_card_set(cards)
    if not true_or_false("pool", pool) and (pool_members is not None or pool_lives is not None):
        raise BadConfig("pool_members and pool_lives are only for pool mode, which is off")
    pools = None
    if pool:
        pools = _read_pool(card_set, pool_members, True), _read_pool(card_set, pool_lives, False)
    else:
        read_deck(card_set, None)  # house bots bring no deck, so the set must yield one
    return Ruleset(
        card_set,
        pools,
        whole_number("turn_limit", turn_limit, 2, MAX_TURN_LIMIT),
        whole_number("force_start_order", force_start_order, NOBODY, 1),
    )


def _read_pool(cards: CardSet, codes: object, members: bool) -> list[int]:
    name, kind = ("pool_members", "member") if members else ("pool_lives", "live")
    listed = None if codes is None else read_list(codes, name, MAX_POOL_SIZE)
    with within(name):
        pool = cards.of_type(members) if listed is None else list(map(cards.card_by_code, listed))
        if not pool:
            raise BadConfig(f"there is no {kind} to sample")
        for card in pool:
            if card.is_member != members:
                raise BadConfig(f"{card.code} is not a {kind}")
    return [card.id for card in pool]


def build_card_table(cards: Iterable[Card]) -> NDArray[np.void]:
    """An array of one card table, which holds these cards and no options."""
    card_tables = np.zeros(1, CARD_TABLE)
    fields = {name: card_tables[name][0] for name in CARD_TABLE.names or ()}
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
    return card_tables
