"""Language models as bots. This is the one part of the SDK that needs the games: for their text."""

from fogline_client.llm.bot import LanguageModelBot
from fogline_client.llm.settings import ModelSettings

__all__ = ["LanguageModelBot", "ModelSettings"]
