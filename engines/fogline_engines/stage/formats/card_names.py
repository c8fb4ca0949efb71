"""Finding a card by its code or its name, as people type them and word processors change them."""

import re
import unicodedata
from collections.abc import Callable

from fogline_engines.stage.formats.card_sets import CardSet

DELIMITERS = ",;\t"


def normalized(text: str) -> str:
    """In lower case, with single spaces, and without delimiters or characters that don't show."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    if not plain.isascii():
        plain = "".join(letter for letter in plain if unicodedata.category(letter) != "Cf")
    return " ".join(re.sub(f'[{DELIMITERS}"“”„]', " ", plain).split())


def letters_of(text: str) -> str:
    """Without accents, punctuation or spaces. Numbers stay apart, or "ST-1 4" would be ST-14."""
    decomposed = unicodedata.normalize("NFKD", text.replace("\u02bc", "'")).casefold()
    return " ".join(
        "".join(filter(str.isalnum, part)) for part in re.split(r"(?<=\d)[\W_]+(?=\d)", decomposed)
    )


class CardNames:
    """`key` makes the spellings of one name equal."""

    def __init__(self, cards: CardSet, key: Callable[[str], str]) -> None:
        self._key = key
        named: dict[str, set[int]] = {}
        coded: dict[str, set[int]] = {}
        for card in cards.cards.values():
            code, name = card.code, card.name
            coded.setdefault(key(code), set()).add(card.id)
            for label in (name, f"{code} {name}", f"{code} ({name})", f"{name} ({code})"):
                named.setdefault(key(label), set()).add(card.id)
        self._ids = named | coded
        self._ids.pop("", None)

    def __getitem__(self, typed: str) -> set[int]:
        """The ids of all that it may mean."""
        return self._ids.get(self._key(typed), set())
