"""All that one seat has learnt of a battle."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.core.views import plain
from fogline_engines.hexwar.formats.scenario_files import TURN_LIMITS, built_in
from fogline_engines.hexwar.inference.tracks import Track, Watch, as_seen, let_move, unplaced
from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.hexes import Hex, nearby
from fogline_engines.hexwar.rules.play import Event
from fogline_engines.hexwar.rules.units import Unit, rounded


class Beliefs:
    """A built-in scenario's units are known to all. Another's enemies are guessed until seen."""

    def __init__(self, config: Mapping[str, Any], seat: int) -> None:
        self.config, self.seat = config, seat
        self.factions: dict[int, int] = dict(enumerate(config["factions"]))
        scenario = built_in(config["scenario"]) if config["scenario"] in TURN_LIMITS else None
        self.board = scenario.board if scenario else Board.from_data(config["map"])
        #: In file order, if the scenario is a built-in one.
        self.roster = scenario.units if scenario else ()
        self.tracks = {
            unit.agent_id: Track.starting_as(unit)
            for unit in self.roster
            if unit.in_play and self.is_hostile(unit.team_id)
        }
        #: The ids of the tracks that stand for enemies who have never been seen, and may not exist.
        self.guessed: list[str] = []
        self.view: View = {}
        self.friends: list[Unit] = []
        #: The model for an enemy of which nothing at all is known.
        self.first_unit: Unit | None = None
        self.watch = Watch(self.board, (), fog=config["war_fog"])
        self.turns_completed = [0] * len(self.factions)
        self.damage_dealt: list[float] = [0] * len(self.factions)
        self.beaten_teams: set[int] = set()
        #: By team, the hits of its latest turn that came out of the fog: who can have fired each,
        #: and from where.
        self.shots: dict[int, list[dict[str, set[Hex]]]] = {}

    def is_hostile(self, team: int) -> bool:
        return self.factions[team] != self.factions[self.seat]

    def observe(self, view: View) -> None:
        if self.view and view["moment"] == self.view["moment"]:
            return
        earlier, self.view = self.view, plain(view)
        targets = {unit.agent_id: unit for unit in self.friends}
        self.friends = [Unit.from_card(card) for card in self.view["units"]]
        self.first_unit = self.first_unit or next(iter(self.friends), None)
        if not (earlier or self.roster):
            self._guess_enemies()
        self._see_enemies(earlier)
        for turn, team in self._turns_since(earlier):
            if self.is_hostile(team):
                let_move(self.board, self.tracks, team, turn)
        self._end_turns(earlier)
        for event in self.view["events"]:
            if event["type"] == "attack":
                self._note_attack(event, targets.get(event["target_id"]))
        self.watch = Watch(self.board, self.friends, fog=self.config["war_fog"])
        for track in self.tracks.values():
            if not track.is_visible:
                track.places -= self.watch.over(track.unit.stealth_level)

    def _turns_since(self, earlier: View) -> list[tuple[int, int]]:
        """The turn of the view before, and any that passed unobserved, each with its team."""
        first, team = earlier.get("turn", 0), earlier.get("to_act", self.config["team_id"])
        if team is None or not (earlier or self.view["turn"]):
            return []
        living = sorted(self.factions.keys() - self.beaten_teams | {team})
        return [
            (turn, living[(living.index(team) + turn - first) % len(living)])
            for turn in range(first, max(first + 1, self.view["turn"]))
        ]

    def _end_turns(self, earlier: View) -> None:
        view, teams = self.view, len(self.factions)
        ended = [team for turn, team in self._turns_since(earlier) if turn < view["turn"]]
        for team in ended:
            self.turns_completed[team] += 1
        if ended and view["to_act"] is not None:
            self.shots.pop(view["to_act"], None)
            skipped = range(ended[-1] + 1, ended[-1] + (view["to_act"] - ended[-1]) % teams)
            self.beaten_teams |= {team % teams for team in skipped}
            self.beaten_teams.discard(view["to_act"])
        if view["done_reason"] == "Terminated":
            self.beaten_teams |= {t for t, side in self.factions.items() if side != view["winner"]}
        for name, track in list(self.tracks.items()):
            if track.unit.team_id in self.beaten_teams and not track.is_visible:
                del self.tracks[name]

    def _guess_enemies(self) -> None:
        """Each hostile team is taken to have units like the seat's own, anywhere."""
        for team, faction in self.factions.items():
            for own in self.friends if self.is_hostile(team) else ():
                if own.team_id == self.seat:
                    # No scenario can have this id, which ends in a space.
                    name = f"guess {len(self.guessed) + 1} "
                    unit = replace(unplaced(own), agent_id=name, team_id=team, faction_id=faction)
                    self.tracks[name] = Track(unit, set(self.board.passable(unit.move_type)))
                    self.guessed.append(name)

    def _see_enemies(self, earlier: View) -> None:
        cards = {card["agent_id"]: card for card in self.view["enemies"]}
        for name, card in cards.items():
            if name not in self.tracks:
                self.tracks[name] = Track(as_seen(None, card), set())
                self._drop_a_guess(self.tracks[name].unit)
            track, is_its_turn = self.tracks[name], earlier.get("to_act") == card["team_id"]
            if (is_its_turn and track.is_visible and tuple(card["pos"]) != track.unit.pos) or (
                is_its_turn and not track.is_visible and not track.carriers
            ):
                track.moved_in = track.spent_in = earlier["turn"]
            elif track.spent_in != self.view["turn"]:
                track.moved_in = min(track.moved_in, self.view["turn"] - 1)
            track.unit = as_seen(track.unit, card)
            track.places, track.carriers = {track.unit.pos}, set()
        for name, track in self.tracks.items():
            track.is_visible = name in cards

    def _drop_a_guess(self, seen: Unit) -> None:
        guesses = [self.tracks[name].unit for name in self.guessed if name in self.tracks]
        if of_team := [unit for unit in guesses if unit.team_id == seen.team_id]:
            del self.tracks[max(of_team, key=lambda it: it.agent_type == seen.agent_type).agent_id]

    def _note_attack(self, event: Event, friend: Unit | None) -> None:
        team = event["team_id"]
        self.damage_dealt[team] = rounded(self.damage_dealt[team] + event["damage"])
        if event["destroyed"]:
            self.tracks.pop(event["target_id"], None)
        if attacker := self.tracks.get(event["agent_id"]):
            attacker.moved_in = attacker.spent_in = self.view["turn"]
            if not attacker.is_visible:  # it destroyed the unit that saw it
                attacker.places, attacker.carriers = {tuple(event["pos"])}, set()
        elif event["agent_id"] is None and friend:
            self._note_shot(team, friend)

    def _note_shot(self, team: int, target: Unit) -> None:
        suspects = {}
        for name, track in self.tracks.items():
            ranges = [
                w.attack_range for w in track.unit.weapons if target.move_type in w.strike_types
            ]
            if ranges and track.unit.team_id == team and not track.is_visible:
                places = set(nearby(target.pos, max(ranges), track.places))
                suspects[name] = places - self.watch.over(track.unit.stealth_level)
        suspects = {name: places for name, places in suspects.items() if places}
        self.shots.setdefault(team, []).append(suspects)
        if len(suspects) == 1 and self.roster:
            [(name, places)] = suspects.items()
            self.tracks[name].places, self.tracks[name].carriers = places.copy(), set()
