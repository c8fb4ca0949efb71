"""One card, and reading it from a card file."""

import re
from dataclasses import dataclass
from typing import Any

from fogline_engines.core.guards import quote
from fogline_engines.errors import BadConfig
from fogline_engines.stage.formats.abilities import Ability, read_ability
from fogline_engines.stage.formats.card_text import card_text
from fogline_engines.stage.formats.fields import (
    read_colour,
    read_object,
    read_text,
    read_whole,
    within,
)
from fogline_engines.stage.rules.constants import (
    CARD_IDS,
    COLOUR_NAMES,
    GROUPS,
    MAX_AMOUNT,
    NO_COLOUR,
)

MAX_NAME_LENGTH = 60
_MAX_CODE_LENGTH = 32
#: In the order of `records.ON_PLAY` and `records.ON_ACTIVATE`.
TRIGGERS = ("on_play", "on_activate")
#: `text` is generated. It is let through so that a set which a match published loads again.
_SHARED_FIELDS = ("id", "code", "name", "type", "group", "cheer", "text")
_FIELDS = {
    "member": (*_SHARED_FIELDS, "cost", "blades", "hearts", *TRIGGERS),
    "live": (*_SHARED_FIELDS, "score", "needs"),
}


@dataclass(frozen=True)
class Card:
    id: int
    code: str
    name: str
    is_member: bool
    group: int
    cheer: int
    cost: int
    blades: int
    score: int
    #: By colour: what a member prints, or a live needs.
    hearts: tuple[int, ...]
    abilities: dict[str, Ability]
    #: The abilities as the file gave them.
    written: dict[str, Any]

    def describe(self) -> dict[str, Any]:
        """The card as a file would give it, with its defaults filled in and its text."""
        hearts = {name: n for name, n in zip(COLOUR_NAMES, self.hearts, strict=True) if n}
        shared = {
            "id": self.id,
            "code": self.code,
            "name": self.name,
            "type": "member" if self.is_member else "live",
            "group": self.group,
            "cheer": None if self.cheer == NO_COLOUR else COLOUR_NAMES[self.cheer],
        }
        if not self.is_member:
            return shared | {"score": self.score, "needs": hearts}
        text = {trigger: card_text(ability) for trigger, ability in self.abilities.items()}
        printed = {"cost": self.cost, "blades": self.blades, "hearts": hearts}
        return shared | printed | self.written | {"text": text}


def read_card(data: object, number: int) -> Card:
    """`number` is its place in the file, from 1, by which errors name a card without an id."""
    with within(f"entry {number} of cards"):
        fields = read_object(data, "a card")
        card_id = read_whole(fields.get("id"), "id", 1, CARD_IDS - 1)
    label = f" ({quote(fields['name'])})" if "name" in fields else ""
    with within(f"card {card_id}{label}"):
        return _read_fields(card_id, fields)


def _read_fields(card_id: int, fields: dict[str, Any]) -> Card:
    kind = fields.get("type")
    if kind not in ("member", "live"):
        raise BadConfig(f'type must be "member" or "live", not {quote(kind)}')
    read_object(fields, f"a {kind}", _FIELDS[kind])
    is_member = kind == "member"
    code = read_text(fields.get("code", str(card_id)), "code", _MAX_CODE_LENGTH)
    if re.search(r'^#|[\s,;"]', code):
        raise BadConfig("code must suit a deck list: no space, comma, semicolon, quote or first #")
    abilities = {}
    for trigger in TRIGGERS:
        with within(trigger):
            if fields.get(trigger) is not None and (found := read_ability(fields[trigger])).program:
                abilities[trigger] = found
    cheer, hearts = fields.get("cheer"), "hearts" if is_member else "needs"
    return Card(
        id=card_id,
        code=code,
        name=read_text(fields.get("name"), "name", MAX_NAME_LENGTH),
        is_member=is_member,
        group=read_whole(fields.get("group", 0), "group", 0, GROUPS - 1),
        cheer=NO_COLOUR if cheer is None else read_colour(cheer, "cheer"),
        cost=read_whole(fields.get("cost", 0), "cost", 0, MAX_AMOUNT),
        blades=read_whole(fields.get("blades", 0), "blades", 0, MAX_AMOUNT),
        score=0 if is_member else read_whole(fields.get("score"), "score", 1, MAX_AMOUNT),
        hearts=_read_hearts(fields.get(hearts, {}), hearts),
        abilities=abilities,
        written={trigger: fields[trigger] for trigger in abilities},
    )


def _read_hearts(data: object, name: str) -> tuple[int, ...]:
    hearts = read_object(data, name, COLOUR_NAMES)
    return tuple(
        read_whole(hearts.get(colour, 0), f"{name}.{colour}", 0, MAX_AMOUNT)
        for colour in COLOUR_NAMES
    )
