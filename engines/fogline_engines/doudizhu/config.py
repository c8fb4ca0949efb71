"""The options of a table."""

from typing import Self

from pydantic import Field, model_validator

from fogline_engines.core.contract import Config
from fogline_engines.doudizhu.rules.play import MAX_FACE_UP_LEVEL, SHOWS_BOTTOM, SHOWS_HAND

_HANDS = (
    "The landlord's hand",
    "First farmer's hand",
    "Second farmer's hand",
    "Third farmer's hand",
)
_SHOWN = [(SHOWS_BOTTOM, "The bottom cards"), *zip(SHOWS_HAND, _HANDS, strict=True)]


class DouDizhuConfig(Config):
    bidding: bool = Field(
        default=False,
        description="Bid for the landlord's place. Without bidding, the first seat has it.",
    )
    bomb_quota: bool = Field(
        default=False,
        description="Farmers who passed or bid 1 may play one bomb, and those who bid 2, two. "
        "Needs bidding.",
    )
    face_up: int = Field(
        default=0,
        ge=0,
        le=MAX_FACE_UP_LEVEL,
        description="Cards shown to everyone. Add 1 for the bottom, 2 for the landlord's hand, "
        "and 16, 8 and 4 for the three farmers' in playing order.",
        json_schema_extra={"x-bits": [[bit, label] for bit, label in _SHOWN]},
    )

    @model_validator(mode="after")
    def _quota_needs_bidding(self) -> Self:
        if self.bomb_quota and not self.bidding:
            raise ValueError("bomb_quota needs bidding")
        return self
