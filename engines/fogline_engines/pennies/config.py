"""A lobby's options."""

from pydantic import Field

from fogline_engines.core.contract import (
    Config,
)
from fogline_engines.pennies.rules.rounds import MOST_ROUNDS, ROUNDS


class PenniesConfig(Config):
    rounds: int = Field(
        default=ROUNDS, ge=1, le=MOST_ROUNDS, description="How many rounds are played."
    )
