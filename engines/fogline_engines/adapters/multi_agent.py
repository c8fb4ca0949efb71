"""PettingZoo's two interfaces. Either one serves any game, simultaneous or turn-based."""

from collections.abc import Mapping
from typing import Any

import pettingzoo
from gymnasium import Space

from fogline_engines.adapters import spaces
from fogline_engines.adapters.painted import PaintedEpisodes
from fogline_engines.core.contract import Game
from fogline_engines.errors import IllegalAction
from fogline_engines.rendering.pictures import Picture


class _Agents:
    def __init__(self, game: str | Game[Any], **settings: Any) -> None:
        """Settings: `config`, `seats`, `setups`, `render_mode`, `viewer`, and the game's own."""
        self._episodes = episodes = PaintedEpisodes(game, **settings)
        self._seats = {name: seat for seat, name in enumerate(episodes.names)}
        self.metadata = episodes.metadata
        self.render_mode = episodes.render_mode
        self.possible_agents = list(episodes.names)
        self.agents: list[str] = []
        encoders = dict(zip(episodes.names, episodes.encoders, strict=True))
        self.observation_spaces = {a: spaces.observation_space(e) for a, e in encoders.items()}
        self.action_spaces = {a: spaces.action_space(e) for a, e in encoders.items()}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def render(self) -> Picture | None:
        return self._episodes.render()

    def close(self) -> None:
        """Nothing is held open."""

    def _start(self, seed: int | None) -> None:
        self._episodes.reset(seed)
        self.agents = list(self.possible_agents)

    def _check_under_way(self) -> None:
        if not self.agents:
            raise IllegalAction("no episode is under way; call reset()")

    def _by_agent(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, values, strict=True))

    def _infos(self) -> dict[str, Any]:
        return self._by_agent(map(self._episodes.info, self._seats.values()))

    def _endings(self) -> tuple[dict[str, bool], dict[str, bool]]:
        terminated, truncated = zip(*map(self._episodes.ending, self._seats.values()), strict=True)
        return self._by_agent(terminated), self._by_agent(truncated)


class ParallelEnv(_Agents, pettingzoo.ParallelEnv):  # type: ignore[misc]
    """Every step takes an action for each seat that is to act, and ignores the others'."""

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        self._start(seed)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        self._check_under_way()
        for seat in self._episodes.state.to_act:
            agent = self.possible_agents[seat]
            if agent not in actions:
                raise IllegalAction(f"{agent} is to act, and has no action")
            self._episodes.choose(seat, actions[agent])
        rewards = self._by_agent(self._episodes.step())
        if self._episodes.over:
            self.agents = []
        return self._observations(), rewards, *self._endings(), self._infos()

    def _observations(self) -> dict[str, Any]:
        return self._by_agent(map(self._episodes.observation, self._seats.values()))


class AECEnv(_Agents, pettingzoo.AECEnv):  # type: ignore[misc]
    """Seats that act at once are asked in turn, and none sees what another chose."""

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        self._start(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._update_status()
        self._select()

    def observe(self, agent: str) -> Any:
        return self._episodes.observation(self._seats[agent])

    def step(self, action: Any) -> None:
        self._check_under_way()
        if self._episodes.over:
            self._was_dead_step(action)
            return
        self._episodes.choose(self._seats[self.agent_selection], action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        if self._episodes.undecided:
            self._clear_rewards()
        else:
            self.rewards = self._by_agent(self._episodes.step())
            self._accumulate_rewards()
            self._update_status()
        self._select()

    def _update_status(self) -> None:
        self.terminations, self.truncations = self._endings()
        self.infos = self._infos()

    def _select(self) -> None:
        self.agent_selection = self.possible_agents[min(self._episodes.undecided, default=0)]
