"""Which bots are language models, and which variables hold their keys."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from fogline_server.errors import BadInput
from fogline_server.runners.programs.sources import reached_from
from fogline_server.runners.programs.spec import LLM, has_files, parse_spec

if TYPE_CHECKING:
    from fogline_client.llm import ModelSettings


def model_settings(text: str) -> "ModelSettings":
    """Of an `llm:MODEL`."""
    from fogline_client.llm import ModelSettings

    try:
        return ModelSettings.parse(text.removeprefix(LLM))
    except ValueError as cause:
        raise BadInput(f"{LLM} {cause}") from None


def check_text(game: str) -> None:
    from fogline_client.llm.bot import text_of
    from fogline_engines import UnknownGame

    try:
        text_of(game)
    except UnknownGame as cause:
        raise BadInput(str(cause)) from None


def names_model_bot(entry: Path) -> bool:
    """Whether a Python file, or a module beside it that it imports, names the SDK's class."""
    return any(b"LanguageModelBot" in file.read_bytes() for file in reached_from(entry).values())


def is_model(text: str, folder: Path = Path()) -> bool:
    """As far as can be told before a bot is unpacked or loaded."""
    if not has_files(text):
        return text.startswith(LLM)
    path = parse_spec(text, folder).path.absolute()
    entries = [path] if path.suffix.lower() == ".py" else [path / "bot.py", path / "main.py"]
    # Loading it will say why it cannot be read.
    return any(
        os.access(entry, os.R_OK) and entry.is_file() and names_model_bot(entry)
        for entry in entries
    )


def key_variables(specs: Iterable[str], folder: Path = Path()) -> frozenset[str]:
    """What the other bots must not inherit. With no model among them, they keep all of it."""
    if not any(is_model(text, folder) for text in specs):
        return frozenset()
    # A subclass may use any endpoint, and each but OpenAI's has its address in such a variable.
    endpoints = [
        name.removesuffix("_BASE_URL") for name in os.environ if name.endswith("_BASE_URL")
    ]
    usual = (name for name in os.environ if name.startswith("OPENAI_"))
    return frozenset({*usual, *(f"{name}_API_KEY" for name in endpoints)})
