"""Guessing the rest of a deck list, and taking cards out of such a guess."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from fogline_engines.core.chance import Chance
from fogline_engines.stage.rules.constants import DECK_LIVES, DECK_MEMBERS, DECK_SIZE
from fogline_engines.stage.ruleset import Ruleset

#: While one of the set's own decks fits, all but one guess in this many are such a deck.
_NAMED_DECK_ODDS = 8


class _Part(NamedTuple):
    """The members or the lives of a deck."""

    size: int
    #: What they are picked from.
    choices: list[int]


class DeckRules:
    """Which deck lists a seat can have."""

    def __init__(self, ruleset: Ruleset) -> None:
        cards = ruleset.cards
        whole_set = [[card.id for card in cards.of_type(members)] for members in (True, False)]
        members, lives = ruleset.pools or whole_set
        self._parts = _Part(DECK_MEMBERS, members), _Part(DECK_LIVES, lives)
        self.lives = frozenset(lives)
        self._named = [] if ruleset.pools else [*map(Counter, cards.decks.values())]
        if not (ruleset.pools or self._named):
            self._named = [Counter(cards.default_deck)]
        #: The most copies of each card.
        self.most: Counter[int] = Counter()
        for size, choices in self._parts:
            if ruleset.pools and len(choices) == size:
                self.most.update(choices)
            else:
                self.most.update(
                    dict.fromkeys(choices, DECK_SIZE if ruleset.pools else cards.max_copies)
                )

    def guess_the_rest(self, certain: Counter[int], chance: Chance) -> list[int]:
        fitting = [deck for deck in self._named if certain <= deck]
        if fitting and chance.below(_NAMED_DECK_ODDS):
            return list((chance.choice(fitting) - certain).elements())
        held, guesses = certain.copy(), []
        lives = sum(copies for card, copies in certain.items() if card in self.lives)
        for (size, choices), known in zip(
            self._parts, (certain.total() - lives, lives), strict=True
        ):
            while known < size:
                card = chance.choice(choices)
                if held[card] < self.most[card]:
                    held[card] += 1
                    guesses.append(card)
                    known += 1
        return guesses


class NoSuchCard(Exception):
    """The guess has no card that fits a place."""


class Pile:
    """A seat's hidden cards, to be dealt to their places: some are certain, and some guessed."""

    def __init__(
        self, rules: DeckRules, certain: Counter[int], in_sight: Counter[int], chance: Chance
    ) -> None:
        self._rules, self._chance = rules, chance
        self._guesses = rules.guess_the_rest(certain, chance)
        self.deck_list = certain + Counter(self._guesses)
        self.cards = list((self.deck_list - in_sight).elements())

    def take(self, wanted: Container[int]) -> int:
        """One of the wanted cards. If the pile has none, a guess is changed into one."""
        if fitting := [card for card in self.cards if card in wanted]:
            card = self._chance.choice(fitting)
            self.cards.remove(card)
            if self.cards.count(card) < self._guesses.count(card):
                self._guesses.remove(card)
            return card
        lives, most = self._rules.lives, self._rules.most
        swappable = {guess in lives: guess for guess in self._guesses}
        fitting = [
            card
            for card in most
            if card in wanted and self.deck_list[card] < most[card] and (card in lives) in swappable
        ]
        if not fitting:
            raise NoSuchCard
        card = self._chance.choice(fitting)
        guess = swappable[card in lives]
        self._guesses.remove(guess)
        self.cards.remove(guess)
        self.deck_list += Counter({card: 1, guess: -1})
        return card
