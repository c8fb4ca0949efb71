"""A lobby's options."""

from pydantic import Field

from fogline_engines.core.contract import Config
from fogline_engines.pennies.rules.play import MAX_ROUNDS, ROUNDS


class PenniesConfig(Config):
    rounds: int = Field(
        default=ROUNDS, ge=1, le=MAX_ROUNDS, description="How many rounds are played."
    )
