"""The process of `llm:MODEL`. Its first argument is what was typed after the colon."""

import re
import sys

from fogline_client.llm.bot import LanguageModelBot
from fogline_client.llm.settings import ModelSettings
from fogline_client.process.main import serve

_MAX_VERSION_LENGTH = 40


def main() -> None:
    class Named(LanguageModelBot):
        settings = ModelSettings.parse(sys.argv[1])
        # A ladder then rates each model on its own.
        version = re.sub(r"[^A-Za-z0-9.]+", "-", settings.model)[-_MAX_VERSION_LENGTH:].strip("-.")

    serve(lambda: Named, sys.argv[2:])
