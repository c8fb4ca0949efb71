"""A house bot as the bot of a player that connects."""

from collections.abc import Callable
from typing import Any

from fogline_client import Bot, Match, Turn
from fogline_engines import Seed, all_games, get_game
from fogline_engines.core.selfplay import house_chance
from fogline_server.errors import BadInput


def house_bot(name: str, seed: Seed | None = None) -> Callable[[], Bot]:
    """Given a match's seed, it makes the draws that it made as that match's own house bot."""
    known = sorted({bot for game in all_games() for bot in game.house_bots})
    if name not in known:
        raise BadInput(f"there is no house bot {name!r}; there are {', '.join(known)}")

    class House(Bot):
        def start(self, match: Match) -> None:
            make = get_game(match.game).house_bot(name)
            self._bot = make(
                match.config, match.seat, house_chance(seed or Seed.fresh(), match.seat)
            )

        def observe(self, view: dict[str, Any]) -> None:
            self._bot.observe(view)

        def act(self, turn: Turn) -> object:
            return self._bot.act(turn.view, turn.legal)

    return House
