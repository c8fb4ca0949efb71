"""A seat's deck, from any form that it may be given in: above all, a list that somebody typed."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from fogline_engines.core.guards import quote
from fogline_engines.errors import BadConfig, first_faults
from fogline_engines.stage.formats.card_names import DELIMITERS, CardNames, letters_of, normalized
from fogline_engines.stage.formats.card_sets import CardSet, Deck, in_order

MAX_LIST_LENGTH = 65_536
_MAX_LINE_LENGTH = 1_000

_CARD_COLUMNS = ("card", "code", "card code", "name", "card name")
_COUNT_COLUMNS = ("count", "copies", "quantity", "qty")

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
_BULLET = re.compile(r"^\s*[-–—*•·▪◦\uf0b7]\s+")
_HEADING = re.compile(r"(members?|lives?|total)\W*[0-9]*\W*")


class Entry(NamedTuple):
    card: int
    copies: int


class Draft(NamedTuple):
    """As much of a deck as could be read. It is legal if it has no faults."""

    deck: Deck
    faults: list[str]
    #: The lines that added no card, headings aside.
    unread: list[str]


def read_deck(cards: CardSet, setup: object) -> Deck:
    """`setup` is None, the name of one of the set's decks, a list as text, or copies by code."""
    deck, faults, _ = review_deck(cards, setup)
    if faults:
        raise BadConfig("; ".join(first_faults(faults)))
    return deck


def review_deck(cards: CardSet, setup: object) -> Draft:
    if setup is None:
        return Draft(cards.default_deck, [], [])
    if isinstance(setup, dict):
        return _review_copies(cards, setup)
    if not isinstance(setup, str):
        raise BadConfig(f"a deck is a name, a list as text or copies by code, not {quote(setup)}")
    if len(setup) > MAX_LIST_LENGTH:
        raise BadConfig(f"a deck list may have {MAX_LIST_LENGTH} characters, not {len(setup)}")
    lines, spellings = setup.removeprefix("\ufeff").splitlines(), []
    # A list that is legal as it is spelt stays so, even if its title resembles a card's name.
    for key in (normalized, letters_of):
        wanted = key(setup)
        named = [name for name in cards.decks if wanted and key(name) == wanted]
        if named := [name for name in cards.decks if name == setup.strip()] or named:
            return Draft(cards.decks[named[0]], [], [])
        spellings.append(CardNames(cards, key))
        draft = _DeckList(cards, spellings).read(lines)
        if not draft.faults:
            break
    return draft


def _review_copies(cards: CardSet, copies_by_code: dict[object, object]) -> Draft:
    copies: Counter[int] = Counter()
    faults: list[str | None] = []
    for code, count in copies_by_code.items():
        try:
            copies.update(cards.copies_of(code, count))
        except BadConfig as fault:
            faults.append(str(fault))
    faults += [*map(cards.copies_fault, copies, copies.values()), cards.size_fault(copies)]
    return Draft(in_order(copies), list(filter(None, faults)), [])


class _DeckList:
    """Each line is read with the first of the `spellings` that finds a card in it."""

    def __init__(self, cards: CardSet, spellings: list[CardNames]) -> None:
        self._cards, self._spellings = cards, spellings
        self._copies: Counter[int] = Counter()
        self._columns: _Columns | None = None
        self._faults: list[str] = []
        # A line before the first card is a title. If the deck's size is then wrong, it was a typo.
        self._titles: list[str] = []
        self._unread: list[str] = []

    def read(self, text: list[str]) -> Draft:
        for number, line in enumerate(text, start=1):
            if line.lstrip('" \t').startswith("#"):
                self._unread.append(line)
            elif normalized(line):
                try:
                    self._read_line(number, line)
                except BadConfig as fault:
                    self._faults.append(f"line {number}: {fault}")
                    self._unread.append(line)
        faults = self._faults
        if size := self._cards.size_fault(self._copies):
            faults = [*self._titles, *faults, size]
            if self._titles and not self._copies and self._cards.decks:
                faults[-1] = f"its decks are {', '.join(self._cards.decks)}"
        return Draft(in_order(self._copies), faults, self._unread)

    def _read_line(self, number: int, line: str) -> None:
        if len(line) > _MAX_LINE_LENGTH:
            raise BadConfig(f"a line may have {_MAX_LINE_LENGTH} characters")
        if header := _Columns.of_header(line):
            self._columns, self._titles = header, []
            return
        entries = self._entries(line)
        for card, copies in entries:
            self._copies[card] += copies
            if fault := self._cards.copies_fault(card, self._copies[card]):
                self._faults.append(f"line {number}: {fault}")
        if entries or _HEADING.fullmatch(normalized(line)):
            return
        if self._columns:
            raise BadConfig(f"{self._cards.name} has no card {quote(self._columns.cells(line)[0])}")
        cause = f"{self._cards.name} has no card that {quote(line.strip())} names"
        if self._copies:
            raise BadConfig(cause)
        self._titles.append(f"line {number}: {cause}")
        self._unread.append(line)

    def _entries(self, line: str) -> list[Entry]:
        for names in self._spellings:
            if self._columns:
                found = self._row(names, *self._columns.cells(line))
            else:
                found = self._typed(names, line)
            if found:
                return found
        return []

    def _row(self, names: CardNames, label: str, count: str) -> list[Entry]:
        if not names[label]:
            return []
        written = re.fullmatch(rf"{_TIMES}? ?{_COUNT} ?{_TIMES}?", normalized(count))
        if not written:
            raise BadConfig(f"the count must be a whole number, not {quote(count)}")
        return [self._only({Entry(card, int(written["count"])) for card in names[label]})]

    def _typed(self, names: CardNames, line: str) -> list[Entry]:
        # A name may hold what looks like a comment, or start with what looks like a bullet.
        if "#" in line and (whole := _readings(names, line)):
            return [self._only(whole)]
        uncommented = re.split(r"\s#", line)[0]
        for text in dict.fromkeys((uncommented, _BULLET.sub("", uncommented))):
            cells = [cell for cell in re.split(f"[{DELIMITERS}]", text) if normalized(cell)]
            each = [_counted(names, cell) for cell in cells]
            if len(cells) > 1 and all(each):
                return [self._only(readings) for readings in each]
            found = (
                _readings(names, text)
                # Columns after a card and its count are passed over.
                or _readings(names, " ".join(cells[:2]))
                or _counted(names, " ".join(cells[:1]))
            )
            if found:
                return [self._only(found)]
        return []

    def _only(self, readings: set[Entry]) -> Entry:
        possible = sorted(each for each in readings if each.copies <= self._cards.max_copies)
        if len(possible) > 1:
            spelt = [
                f"'{self._cards.cards[each.card].code} x{each.copies}'" for each in possible[:2]
            ]
            raise BadConfig(f"this can be read in two ways; write {' or '.join(spelt)}")
        return possible[0] if possible else min(readings)


class _Columns(NamedTuple):
    delimiter: str
    card: int
    copies: int

    @classmethod
    def of_header(cls, line: str) -> "_Columns | None":
        for delimiter in DELIMITERS:
            names = [normalized(cell) for cell in _cells(line, delimiter)]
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


def _readings(names: CardNames, text: str) -> set[Entry]:
    return {Entry(card, 1) for card in names[text]} or _counted(names, text)


def _counted(names: CardNames, text: str) -> set[Entry]:
    text = normalized(text)
    # Where codes are numbers, an x that clings to one of the two marks it as the count.
    if attached := re.fullmatch(rf"(\d+){_TIMES} (\d+)|(\d+) {_TIMES}(\d+)", text):
        count, code = attached[1] or attached[4], attached[2] or attached[3]
        return {Entry(card, int(count)) for card in names[code]}
    matches = filter(None, (form.fullmatch(text) for form in _FORMS))
    return {Entry(card, int(match["count"])) for match in matches for card in names[match["card"]]}
