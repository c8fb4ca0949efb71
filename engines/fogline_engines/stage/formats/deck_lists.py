"""A seat's deck, from any form that it may be given in: above all, a list that somebody typed."""

import csv
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from fogline_engines.core.guards import quote
from fogline_engines.errors import BadConfig
from fogline_engines.stage.formats.card_sets import CardSet, Deck
from fogline_engines.stage.formats.cards import Card
from fogline_engines.stage.formats.fields import within

MAX_LIST_LENGTH = 65_536
_MAX_LINE_LENGTH = 1_000

_CARD_COLUMNS = ("card", "code", "card code", "name", "card name")
_COUNT_COLUMNS = ("count", "copies", "quantity", "qty")
_DELIMITERS = ",;\t"

_COUNT, _TIMES = r"(?P<count>[0-9]{1,9})(?:\.0+)?", "[x×*]"
#: Every form is tried, on a line in lower case with single spaces.
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_COUNT}(?: ?{_TIMES} ?| )(?P<card>.+)",
        rf"{_TIMES} ?{_COUNT} (?P<card>.+)",
        rf"(?P<card>.+?)(?: ?{_TIMES} ?| ){_COUNT}",
        rf"(?P<card>.+?) {_COUNT}{_TIMES}",
        rf"(?P<card>\S+) {_TIMES} ?{_COUNT} \D+",
    )
]
_HEADING = re.compile(r"(members?|lives?|total)\W*[0-9]*\W*")


class Entry(NamedTuple):
    card: int
    copies: int


def read_deck(cards: CardSet, setup: object) -> Deck:
    """`setup` is None, the name of one of the set's decks, a list as text, or copies by code."""
    if setup is None:
        return cards.default_deck
    if isinstance(setup, dict):
        return cards.deck_of(setup)
    if not isinstance(setup, str):
        raise BadConfig(f"a deck is a name, a list as text or copies by code, not {quote(setup)}")
    if len(setup) > MAX_LIST_LENGTH:
        raise BadConfig(f"a deck list may have {MAX_LIST_LENGTH} characters, not {len(setup)}")
    for name, deck in cards.decks.items():
        if name.casefold() == setup.strip().casefold():
            return deck
    return _DeckList(cards).read(setup.removeprefix("\ufeff").splitlines())


class _DeckList:
    def __init__(self, cards: CardSet) -> None:
        self._cards = cards
        self._copies: Counter[int] = Counter()
        self._columns: _Columns | None = None
        # A line before the first card is a title. If the deck is then illegal, it was a typo.
        self._title = ""
        self._labelled: dict[str, set[int]] = {}
        for card in cards.cards.values():
            code, name = card.code, card.name
            for label in (name, f"{code} {name}", f"{code} ({name})", f"{name} ({code})"):
                self._labelled.setdefault(_normalized(label), set()).add(card.id)
        coded: dict[str, set[int]] = {}
        for card in cards.cards.values():
            coded.setdefault(_normalized(card.code), set()).add(card.id)
        self._labelled |= coded

    def read(self, text: list[str]) -> Deck:
        for number, line in enumerate(text, start=1):
            if _normalized(line) and not line.lstrip('" \t').startswith("#"):
                with within(f"line {number}"):
                    self._read_line(number, line)
        try:
            return self._cards.legal_deck(self._copies)
        except BadConfig as refusal:
            if not self._title:
                raise
            if self._copies:
                raise BadConfig(f"{refusal} ({self._title})") from None
            decks = ", ".join(self._cards.decks)
            raise BadConfig(self._title + (f"; its decks are {decks}" if decks else "")) from None

    def _read_line(self, number: int, line: str) -> None:
        if len(line) > _MAX_LINE_LENGTH:
            raise BadConfig(f"a line may have {_MAX_LINE_LENGTH} characters")
        if header := _Columns.of_header(line):
            self._columns, self._title = header, ""
            return
        entries = self._row(self._columns, line) if self._columns else self._typed(line)
        for entry in entries:
            self._copies[entry.card] += entry.copies
            self._cards.check_copies(self._card(entry), self._copies[entry.card])
        if not entries and not _HEADING.fullmatch(_normalized(line)):
            cause = (
                f"{self._cards.name} has no card that {quote(line.strip())} names, "
                "as CODE x 4, 4 x CODE or CODE"
            )
            if self._copies:
                raise BadConfig(cause)
            self._title = f"line {number}: {cause}"

    def _card(self, entry: Entry) -> Card:
        return self._cards.cards[entry.card]

    def _row(self, columns: "_Columns", line: str) -> list[Entry]:
        label, count = columns.cells(line)
        found = self._labelled.get(_normalized(label), set())
        if not found and _HEADING.fullmatch(_normalized(line)):
            return []
        if not found:
            raise BadConfig(f"{self._cards.name} has no card {quote(label)}")
        written = re.fullmatch(rf"{_TIMES}? ?{_COUNT} ?{_TIMES}?", _normalized(count))
        if not written:
            raise BadConfig(f"the count must be a whole number, not {quote(count)}")
        return [self._only({Entry(card, int(written["count"])) for card in found})]

    def _typed(self, line: str) -> list[Entry]:
        line = re.split(r"\s#", line)[0]
        cells = [cell for cell in re.split(f"[{_DELIMITERS}]", line) if _normalized(cell)]
        each = [self._counted(cell) for cell in cells]
        if len(cells) > 1 and all(each):
            return [self._only(readings) for readings in each]
        found = (
            self._readings(line)
            # Columns after a card and its count are passed over.
            or self._readings(" ".join(cells[:2]))
            or self._counted(" ".join(cells[:1]))
        )
        return [self._only(found)] if found else []

    def _readings(self, text: str) -> set[Entry]:
        return {
            Entry(card, 1) for card in self._labelled.get(_normalized(text), ())
        } or self._counted(text)

    def _counted(self, text: str) -> set[Entry]:
        text = _normalized(text)
        # Where codes are numbers, an x that clings to one of the two marks it as the count.
        if attached := re.fullmatch(rf"(\d+){_TIMES} (\d+)|(\d+) {_TIMES}(\d+)", text):
            count, code = attached[1] or attached[4], attached[2] or attached[3]
            return {Entry(card, int(count)) for card in self._labelled.get(code, ())}
        matches = filter(None, (form.fullmatch(text) for form in _FORMS))
        return {
            Entry(card, int(match["count"]))
            for match in matches
            for card in self._labelled.get(match["card"], ())
        }

    def _only(self, readings: set[Entry]) -> Entry:
        possible = sorted(each for each in readings if each.copies <= self._cards.max_copies)
        if len(possible) > 1:
            spelt = [f"'{self._card(each).code} x{each.copies}'" for each in possible[:2]]
            raise BadConfig(f"this can be read in two ways; write {' or '.join(spelt)}")
        return possible[0] if possible else min(readings)


class _Columns(NamedTuple):
    delimiter: str
    card: int
    copies: int

    @classmethod
    def of_header(cls, line: str) -> "_Columns | None":
        for delimiter in _DELIMITERS:
            names = [_normalized(cell) for cell in _cells(line, delimiter)]
            card = [names.index(name) for name in _CARD_COLUMNS if name in names]
            count = [index for index, name in enumerate(names) if name in _COUNT_COLUMNS]
            if card and count:
                if len(count) > 1 or names.count(names[card[0]]) > 1:
                    raise BadConfig("the header must name one card column and one count column")
                return cls(delimiter, card[0], count[0])
        return None

    def cells(self, line: str) -> tuple[str, str]:
        cells = _cells(line, self.delimiter) + [""] * (max(self.card, self.copies) + 1)
        return cells[self.card].strip(), cells[self.copies].strip()


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _normalized(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(re.sub(f'[{_DELIMITERS}"]', " ", plain).split())
