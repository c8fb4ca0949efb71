"""A lobby's options. All of them are public."""

from functools import cached_property
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from fogline_engines.core.contract import Config
from fogline_engines.errors import BadConfig
from fogline_engines.stage.formats.card_sets import BUILT_IN
from fogline_engines.stage.rules.constants import NOBODY
from fogline_engines.stage.ruleset import (
    DEFAULT_CARDS,
    MAX_TURN_LIMIT,
    TURN_LIMIT,
    Ruleset,
    read_ruleset,
)


class StageConfig(Config):
    cards: str | dict[str, Any] = Field(
        default=DEFAULT_CARDS,
        title="Card set",
        description="The name of a built-in set, or the contents of a card file.",
        examples=list(BUILT_IN),
    )
    pool: bool = Field(
        default=False,
        title="Pool mode",
        description="Deal each seat a random deck, instead of letting it bring one.",
    )
    pool_members: list[str | int] | None = Field(
        default=None, description="The codes of the members that pool mode samples; by default all."
    )
    pool_lives: list[str | int] | None = Field(
        default=None, description="The codes of the lives that pool mode samples; by default all."
    )
    turn_limit: int = Field(
        default=TURN_LIMIT,
        ge=2,
        le=MAX_TURN_LIMIT,
        description="The match stops when the round number reaches this.",
    )
    force_start_order: int = Field(
        default=NOBODY,
        ge=NOBODY,
        le=1,
        title="First leader",
        description="The seat that leads round 1, or -1 to draw lots.",
        json_schema_extra={"x-seat": {str(NOBODY): "Draw lots"}},
    )

    @field_validator("cards", mode="before")
    @classmethod
    def _named_or_whole(cls, cards: object) -> object:
        if not isinstance(cards, str | dict):
            raise BadConfig('a card file holds one object, as in {"name": …, "cards": […]}')
        return cards

    @cached_property
    def ruleset(self) -> Ruleset:
        return read_ruleset(**{name: getattr(self, name) for name in type(self).model_fields})

    @model_validator(mode="after")
    def _playable(self) -> Self:
        self.ruleset  # noqa: B018 (reading it is the check)
        return self
