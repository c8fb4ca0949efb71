"""Gymnasium's interface: the learner has one seat, and house bots have the others."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium

from fogline_engines.adapters import spaces
from fogline_engines.adapters.episodes import Episodes
from fogline_engines.core.contract import Game, HouseBot
from fogline_engines.core.guards import whole_number
from fogline_engines.core.selfplay import seat_house_bot
from fogline_engines.errors import BadConfig, IllegalAction

_MAX_EPISODES_WITHOUT_A_TURN = 100


class GymEnv(gymnasium.Env[Any, Any]):
    """A step lasts from the learner's action to its next decision, or the end."""

    def __init__(
        self,
        game: str | Game[Any],
        *,
        seat: int = 0,
        opponents: str | Sequence[str] = "random",
        **settings: Any,
    ) -> None:
        """`opponents` is one house bot for all other seats, or one for each, in their order."""
        self.episodes = episodes = Episodes(game, **settings)
        others = len(episodes.names) - 1
        self.seat = whole_number("seat", seat, 0, others)
        names = [opponents] * others if isinstance(opponents, str) else list(opponents)
        if len(names) != others:
            raise BadConfig(f"there are {others} other seats, but {len(names)} opponents")
        for name in names:
            episodes.game.house_bot(name)
        self.players: list[str | None] = [*names[: self.seat], None, *names[self.seat :]]
        self.metadata, self.render_mode = episodes.metadata, episodes.render_mode
        self.observation_space = spaces.observation_space(episodes.encoders[self.seat])
        self.action_space = spaces.action_space(episodes.encoders[self.seat])
        self._bots: dict[int, HouseBot] = {}
        self._earned = 0.0

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        episodes = self.episodes
        episodes.reset(seed)
        super().reset(seed=seed)
        # Gymnasium has no way to start with an episode that is over, so those are skipped.
        for _ in range(_MAX_EPISODES_WITHOUT_A_TURN):
            self._bots = {
                seat: seat_house_bot(episodes.game, name, episodes.config, episodes.seed, seat)
                for seat, name in enumerate(self.players)
                if name is not None
            }
            self._earned = 0.0
            self._play_to_decision()
            if not episodes.over:
                return episodes.observation(self.seat), self._info()
            episodes.reset(None)
        raise BadConfig(f"every episode ends before seat {self.seat} has a turn")

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._bots:
            raise IllegalAction("no episode is under way; call reset()")
        episodes = self.episodes
        episodes.choose(self.seat, action)
        self._earned += episodes.step()[self.seat]
        self._play_to_decision()
        reward, self._earned = self._earned, 0.0
        return episodes.observation(self.seat), reward, *episodes.ending(self.seat), self._info()

    def render(self) -> Any:
        return self.episodes.render()

    def _play_to_decision(self) -> None:
        episodes = self.episodes
        while to_act := episodes.state.to_act:
            for seat, bot in self._bots.items():
                view = episodes.views[seat]
                if seat in to_act or seat in episodes.noticed:
                    bot.observe(view)
                if seat in to_act:
                    episodes.choose(seat, bot.act(view, episodes.legal(seat)))
            if self.seat in to_act:
                return
            self._earned += episodes.step()[self.seat]

    def _info(self) -> dict[str, Any]:
        info = self.episodes.info(self.seat)
        del info["to_act"]  # it always is, until the end
        return info
