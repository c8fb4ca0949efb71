"""What whoever runs a language model's bot knows of it, without loading `fogline_client.llm`."""

from abc import abstractmethod
from collections import Counter
from functools import cached_property
from typing import Any

from fogline_client.bot import Bot, Turn
from fogline_client.errors import ClientError


class Outage(ClientError):
    """A model cannot be asked, through no fault of its own. The text holds no key."""


class MeteredBot(Bot):
    @classmethod
    @abstractmethod
    async def check(cls) -> None:
        """Find out before any match whether the model answers. Raises Outage."""

    @classmethod
    @abstractmethod
    def most_waived_ms(cls) -> int:
        """How much of a turn may go to requests that fail, before it raises Outage."""

    @abstractmethod
    def recall(self, turn: Turn, action: Any) -> None:
        """Remember that a recorded match had this action, whatever the bot itself answered."""

    @cached_property
    def usage(self) -> Counter[str]:
        """The sums of this match so far, such as `prompt_tokens` and `waived_ms`."""
        return Counter()
