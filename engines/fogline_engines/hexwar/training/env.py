"""The local environment, with the reference's options and methods. One caller plays every team."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import HouseBot, View
from fogline_engines.core.optional import needing_extra
from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.actions import check_validity, checked_id, read_order
from fogline_engines.hexwar.bots.planner import Planner
from fogline_engines.hexwar.formats import briefing
from fogline_engines.hexwar.formats.scenario import read_scenario
from fogline_engines.hexwar.formats.scenario_files import built_in, load_scenario
from fogline_engines.hexwar.game import Hexwar
from fogline_engines.hexwar.rules import legality
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.limits import MAX_NUMBER, MAX_TEAMS
from fogline_engines.hexwar.rules.orders import Refused
from fogline_engines.hexwar.rules.play import Battle
from fogline_engines.hexwar.rules.scenario import Scenario
from fogline_engines.hexwar.rules.units import Card, rounded
from fogline_engines.hexwar.training.features import observation, plane_spaces
from fogline_engines.hexwar.training.mirror import MirroredBattle
from fogline_engines.hexwar.training.recording import Recorder
from fogline_engines.hexwar.views import Views, public_config_of

if TYPE_CHECKING:
    from gymnasium import spaces

Observation: TypeAlias = dict[str, NDArray[Any]]
Info: TypeAlias = dict[str, Any]
Outcome: TypeAlias = tuple[Observation, float, bool, bool, Info]


class HexwarEnv:
    """Every method speaks for the team that is to act or, once it is over, the last that did."""

    def __init__(
        self,
        data_path: str | PathLike[str] | None = None,
        *,
        scenario: str | Mapping[str, Any] | None = None,
        max_team: int | None = None,
        max_faction: int | None = None,
        team_id: int = 0,
        faction_id: int = 0,
        max_episode_steps: int | None = None,
        war_fog: bool = True,
        bot_version: str = "v0",
        replay_path: str | PathLike[str] | None = None,
        use_real_engine: bool = False,
        campaign_id: str = "NOID",
    ) -> None:
        self._scenario = _read_scenario_option(data_path, scenario)
        factions = set(self._scenario.factions.values())
        self.max_team = _at_least("max_team", max_team, self._scenario.teams)
        self.max_faction = _at_least("max_faction", max_faction, 1 + max(factions))
        if faction_id not in factions:
            raise BadConfig(f"faction_id: this scenario's factions are {sorted(factions)}")
        if max_episode_steps is not None and max_episode_steps < 1:
            raise BadConfig("max_episode_steps: must be at least 1")
        self.faction_id, self.campaign_id = faction_id, campaign_id
        #: What a hosted match's players are told at its start.
        self.config = public_config_of(self._scenario, max_episode_steps, war_fog)
        self._first_team, self._replay_path = team_id, replay_path
        self._battle_class = MirroredBattle if use_real_engine else Battle
        self._bot_class = Hexwar().house_bot(bot_version)
        self._chance = Chance(Seed.fresh())
        self.reset()

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Observation, Info]:
        """The rules have no chance. The seed is for `random_action` and `bot_action`."""
        if seed is not None:
            self._chance = Chance(Seed.of(seed))
        self._battle = self._battle_class(
            self._scenario,
            first_team=self._first_team,
            turn_limit=self.config["max_episode_steps"],
            fog=self.config["war_fog"],
        )
        self._views = Views(self._battle)
        teams = list(self._scenario.factions)
        self._planners = {team: Planner(self._scenario.board) for team in teams}
        self._bots: dict[int, HouseBot] = {
            team: self._bot_class(self.config, team, self._chance) for team in teams
        }
        self._recorder = Recorder(self.config, self._replay_path)
        self._deliver_views()
        return observation(self._knowledge), self._info()

    def step(self, action: object) -> Outcome:
        """An id or a structured action. An illegal one changes nothing, and info says why."""
        try:
            action_id = checked_id(self._knowledge, action)
        except Refused as refusal:
            return self._outcome(0, exception=refusal.reason, exception_message=str(refusal))
        return self._after(self._battle.play(action_id))

    def update(self, data: Mapping[str, Any]) -> Outcome:
        """Correct the predictions with an outside engine's `units` and `spottedHostiles`."""
        if not isinstance(self._battle, MirroredBattle):
            raise BadConfig("update needs use_real_engine=True")
        return self._after(self._battle.update(data))

    def render(self, mode: Literal["human", "rgb_array"] = "human", team: int | None = None) -> Any:
        if mode not in ("human", "rgb_array"):
            raise BadConfig(f"a render mode is human or rgb_array, not {mode!r}")
        team = self.team_id if team is None else team
        if mode == "human":
            return observation(self._battle.knowledge(team))
        return self._recorder.painter(team).paint(self._views.view(team))

    @property
    def team_id(self) -> int:
        return self._battle.team

    @property
    def view(self) -> View:
        """What this team's seat would be sent in a hosted match."""
        return copy.deepcopy(self._views.view(self.team_id))

    @property
    def planner(self) -> Planner:
        """This team's own, which has observed all its views."""
        return self._planners[self.team_id]

    @property
    def legal_action_ids(self) -> list[int]:
        return legality.legal_ids(self._knowledge)

    @property
    def legal_actions(self) -> list[dict[str, Any]]:
        return [self.id_to_action(action_id) for action_id in self.legal_action_ids]

    @property
    def action_space_size(self) -> int:
        return self._knowledge.ids.count

    def check_validity(self, action: object) -> tuple[bool, str | None]:
        return check_validity(self._knowledge, action)

    def action_to_id(self, action: Mapping[str, Any]) -> int:
        return legality.order_to_id(self._knowledge, read_order(action))

    def id_to_action(self, action_id: int) -> dict[str, Any]:
        return legality.id_to_order(self._knowledge, int(action_id)).to_data()

    def random_action(self) -> int:
        return self._chance.choice(self._legal_while_playing())

    def bot_action(self) -> int:
        action = self._bots[self.team_id].act(
            self._views.view(self.team_id), self._legal_while_playing()
        )
        return checked_id(self._knowledge, action)

    def get_agents_dict(self) -> dict[str, Card]:
        """Friends and visible enemies, by id."""
        view = self.view
        return {card["agent_id"]: card for card in (*view["units"], *view["enemies"])}

    def get_agent(self, agent_id: str) -> Card | None:
        return self.get_agents_dict().get(agent_id)

    def get_agents(self, ids: Iterable[str] | None = None) -> list[Card]:
        """By default, the team's own. Hidden and unknown ids are left out."""
        cards = self.get_agents_dict()
        if ids is None:
            ids = (unit.agent_id for unit in self._knowledge.own_units)
        return [cards[agent_id] for agent_id in ids if agent_id in cards]

    def get_node(self, pos: Sequence[int] | Mapping[str, int]) -> dict[str, Any] | None:
        """A hex's terrain and visible occupant, or None off the map."""
        place = (pos["q"], pos["r"]) if isinstance(pos, Mapping) else (pos[0], pos[1])
        knowledge = self._knowledge
        if place not in knowledge.board.terrain:
            return None
        occupant = knowledge.friend_at.get(place) or knowledge.enemy_at.get(place)
        return {
            "pos": list(place),
            "terrain_type": knowledge.board.terrain[place],
            "agent_id": occupant.agent_id if occupant else None,
        }

    def format_agents(self, ids: Iterable[str] | None = None) -> str:
        return briefing.format_agents(self.view, ids)

    def format_battlefield(self, sector: Mapping[str, Any] | None = None) -> str:
        return briefing.format_battlefield(self.view, sector)

    @property
    def action_space(self) -> "spaces.Discrete[Any]":
        space: spaces.Discrete[Any] = _spaces().Discrete(self.action_space_size)
        return space

    @property
    def observation_space(self) -> "spaces.Dict":
        box = _spaces().Box
        planes = plane_spaces(self._scenario.board).items()
        space: spaces.Dict = _spaces().Dict(
            action_mask=box(0, 1, (self.action_space_size,), np.int8),
            **{name: box(each.low, each.high, each.shape, each.dtype) for name, each in planes},
        )
        return space

    @property
    def reward_space(self) -> "spaces.Box":
        space: spaces.Box = _spaces().Box(-MAX_NUMBER, MAX_NUMBER, (1,), np.float32)
        return space

    @property
    def _knowledge(self) -> Knowledge:
        return self._battle.knowledge(self.team_id)

    def _legal_while_playing(self) -> list[int]:
        if self._battle.done_reason:
            raise Refused("not_your_turn", "the episode is over; call reset()")
        return self.legal_action_ids

    def _deliver_views(self) -> None:
        for team, planner in self._planners.items():
            view = self._views.view(team)
            planner.observe(view)
            self._bots[team].observe(view)
            self._recorder.add(team, view)

    def _after(self, reward: float) -> Outcome:
        self._views.update()
        self._deliver_views()
        if self._battle.done_reason:
            self._recorder.save()
        return self._outcome(reward)

    def _outcome(self, reward: float, **extra: str) -> Outcome:
        done = self._battle.done_reason
        info = self._info() | extra
        return observation(self._knowledge), reward, done == "Terminated", done == "Truncated", info

    def _info(self) -> Info:
        battle = self._battle
        totals = battle.accum_reward + [0] * (self.max_team - len(battle.accum_reward))
        info: Info = {"next_team": battle.team + 1, "accum_reward": totals}
        if battle.done_reason:
            lead = sum(
                totals[team] if faction == self.faction_id else -totals[team]
                for team, faction in battle.factions.items()
            )
            info.update(
                next_team=-1, done_reason=battle.done_reason, eval_episode_return=rounded(lead)
            )
        return info


def _read_scenario_option(
    data_path: str | PathLike[str] | None, scenario: str | Mapping[str, Any] | None
) -> Scenario:
    if data_path is not None and scenario is not None:
        raise BadConfig("give data_path or scenario, not both")
    if data_path is not None:
        return load_scenario(data_path)
    return (
        read_scenario(scenario) if isinstance(scenario, Mapping) else built_in(scenario or "duel")
    )


def _at_least(option: str, given: int | None, needed: int) -> int:
    if given is not None and not needed <= given <= MAX_TEAMS:
        raise BadConfig(f"{option}: must be from {needed}, which the scenario has, to {MAX_TEAMS}")
    return given or needed


def _spaces() -> Any:
    with needing_extra("train", "a Gymnasium space"):
        from gymnasium import spaces
    return spaces
