"""A folder with a bot that plays, and its test."""

from pathlib import Path
from string import Template
from typing import Any

from fogline_engines import Game
from fogline_engines.core.interfaces import BotTemplate, KaggleAgents
from fogline_server.errors import BadInput
from fogline_server.matches.model import HOUSE

_TEMPLATES = Path(__file__).with_name("templates")


def opponents_for(game: Game[Any]) -> list[str]:
    """The default house bot, in each of the other seats."""
    return [HOUSE + game.default_house_bot] * (game.seat_range(game.config_model()).default - 1)


def write_new_bot(game: Game[Any], folder: Path) -> list[str]:
    """The names of the files. It writes over none."""
    words = {
        "game": game.name,
        "title": game.title,
        "summary": game.summary,
        "rival": HOUSE + game.default_house_bot,
        "opponents": " ".join(opponents_for(game)),
    }
    files = {
        path.stem: Template(path.read_text("utf-8")).substitute(words)
        for path in sorted(_TEMPLATES.glob("*.txt"))
    }
    if isinstance(game, BotTemplate):
        files["bot.py"] = game.bot_template.read_text("utf-8")
    if isinstance(game, KaggleAgents):
        files["README.md"] += "| Pack it for Kaggle | `fogline pack . --for kaggle` |\n"
    if taken := [name for name in files if (folder / name).exists()]:
        raise BadInput(f"there is already a {folder / taken[0]}; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return list(files)
