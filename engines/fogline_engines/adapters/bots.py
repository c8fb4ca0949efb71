"""Opponents that play from views, as they would in a match: house bots and the SDK's `Bot`s."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from fogline_engines.adapters.opponents import Opponent
from fogline_engines.core.contract import HouseBot, View
from fogline_engines.core.selfplay import house_chance
from fogline_engines.errors import IllegalAction
from fogline_engines.training.copying import CopiedWhole, copied
from fogline_engines.training.episodes import Episodes


class SeatedBots(CopiedWhole):
    """The bots of one episode."""

    def __init__(self, episodes: Episodes, by_seat: Mapping[int, Opponent]) -> None:
        self._bots: dict[int, HouseBot | _Guest] = {}
        for seat, opponent in by_seat.items():
            if isinstance(opponent, str):
                bot_class, chance = (
                    episodes.game.house_bot(opponent),
                    house_chance(episodes.seed, seat),
                )
                self._bots[seat] = bot_class(episodes.public_config, seat, chance)
            else:
                self._bots[seat] = _Guest(opponent, episodes, seat)

    def prompt(self, episodes: Episodes) -> None:
        """Show them what has changed, and take their actions. Call it once for each step."""
        to_act = episodes.state.to_act
        for seat, bot in self._bots.items():
            view = episodes.views[seat]
            if seat in to_act or seat in episodes.noticed:
                bot.observe(view)
            if seat in to_act:
                self._submit(episodes, seat, bot.act(view, episodes.legal(seat)))
            elif not to_act and isinstance(bot, _Guest):
                bot.end(episodes)

    def _submit(self, episodes: Episodes, seat: int, action: object) -> None:
        try:
            episodes.submit(seat, episodes.state.default_action(seat) if action is None else action)
        except IllegalAction as cause:
            raise IllegalAction(f"the bot in seat {seat}: {cause}") from None


class _Guest:
    """A `Bot`. It is handed the messages of the bot protocol, so that no SDK is imported here."""

    def __init__(self, opponent: Opponent, episodes: Episodes, seat: int) -> None:
        # One instance plays one match.
        bot = opponent() if isinstance(opponent, type | partial) else copied(opponent)
        self._seat, self._clock, self._turns = seat, episodes.game.clock.model_dump(), 0
        self._driver = bot._sit_down(
            {
                "match": episodes.seed.sha256[:16],
                "game": episodes.game.name,
                "seat": seat,
                "players": episodes.names,
                "config": episodes.public_config,
                "clock": self._clock,
                "seed_hash": episodes.seed.sha256,
            }
        )

    def observe(self, view: View) -> None:
        self._driver.observe(view)

    def act(self, view: View, legal: Sequence[int] | None) -> object:
        number, self._turns = self._turns, self._turns + 1
        turn: dict[str, Any] = {
            "turn": number,
            "view": view,
            "legal": None if legal is None else list(legal),
            "move_ms": self._clock["move_ms" if number else "first_move_ms"],
            "bank_ms": self._clock["bank_ms"],
        }
        return self._driver.act(turn)

    def end(self, episodes: Episodes) -> None:
        standing = asdict(episodes.state.standing())
        result = {name: standing[name] for name in ("ranks", "scores", "sides")}
        result |= {"forfeits": [None] * len(episodes.names), "reason": "played_out"}
        view = episodes.views[self._seat]
        self._driver.end({"view": view, "result": result, "seed": episodes.seed.hex})
