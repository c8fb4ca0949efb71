"""Putting every enemy somewhere that it can be."""

from dataclasses import replace

from fogline_engines.core.chance import Chance
from fogline_engines.hexwar.inference.beliefs import Beliefs
from fogline_engines.hexwar.inference.tracks import Track, unplaced
from fogline_engines.hexwar.rules.hexes import Hex, distance
from fogline_engines.hexwar.rules.limits import MAX_NUMBER
from fogline_engines.hexwar.rules.units import Amounts, Hangar, Unit, rounded


def place_enemies(beliefs: Beliefs, chance: Chance) -> dict[str, Unit]:
    """By id, those in sight first and in the view's order. One that fits nowhere is left out."""
    placement, tracks = _Placement(beliefs, chance), beliefs.tracks
    for card in beliefs.view["enemies"]:
        track = tracks[card["agent_id"]]
        placement.put(track, track.unit.pos)
    for shots in beliefs.shots.values():
        for suspects in sorted(shots, key=len):
            placement.put_a_suspect(suspects)
    # Carriers go before their passengers, and otherwise those with the least choice go first.
    for track in sorted(tracks.values(), key=lambda it: (bool(it.carriers), len(it.places))):
        if track.unit.agent_id not in placement.units:
            placement.put_anywhere(track)
    for team in beliefs.factions.keys() - beliefs.beaten_teams:
        if beliefs.is_hostile(team) and all(u.team_id != team for u in placement.units.values()):
            placement.keep_alive(team)
    return placement.units


class _Placement:
    def __init__(self, beliefs: Beliefs, chance: Chance) -> None:
        self._beliefs, self._chance = beliefs, chance
        self.units: dict[str, Unit] = {}
        self._taken: set[Hex] = set()

    def put(self, track: Track, place: Hex) -> None:
        unit, view = track.unit, self._beliefs.view
        travelled = distance(unit.pos, place) if unit.on_map else 0
        self._taken.add(place)
        self.units[unit.agent_id] = replace(
            unplaced(unit),
            pos=place,
            fuel=rounded(max(0, unit.fuel - travelled)),
            commenced_action=track.spent_in == view["turn"],
        )

    def put_a_suspect(self, suspects: dict[str, set[Hex]]) -> None:
        tracks = self._beliefs.tracks
        options = [
            (name, place)
            for name, places in suspects.items()
            if name in tracks and name not in self.units
            for place in sorted(places & tracks[name].places - self._taken)
        ]
        if options:
            name, place = self._chance.choice(options)
            self.put(tracks[name], place)

    def put_anywhere(self, track: Track) -> None:
        unit, free = track.unit, sorted(track.places - self._taken)
        carriers = [
            carrier
            for name in sorted(track.carriers & self.units.keys())
            if (carrier := self.units[name]).on_map and carrier.has_room_for(unit)
        ]
        if carriers and not (free and self._chance.below(2)):
            self._put_aboard(unit, self._chance.choice(carriers))
        elif free:
            self.put(track, self._chance.choice(free))

    def keep_alive(self, team: int) -> None:
        """For a team that is still in play, although none of its tracks leads anywhere."""
        beliefs = self._beliefs
        like = [track.unit for track in beliefs.tracks.values() if track.unit.team_id == team]
        model = like[0] if like else None if beliefs.roster else beliefs.first_unit
        if model is None:
            return  # all of its units were seen to be destroyed
        unit = replace(
            unplaced(model),
            agent_id=model.agent_id if like else f"guess of team {team} ",
            team_id=team,
            faction_id=beliefs.factions[team],
        )
        ground = beliefs.board.passable(unit.move_type).keys()
        for stealth_level, places in (
            (unit.stealth_level, ground),
            (MAX_NUMBER, ground),
            (MAX_NUMBER, beliefs.board.terrain.keys()),
        ):
            if free := sorted(places - beliefs.watch.over(stealth_level) - self._taken):
                hidden = replace(unit, stealth_level=stealth_level)
                self.put(Track(hidden, set()), self._chance.choice(free))
                return
        for ally in self.units.values():
            if ally.faction_id == unit.faction_id and ally.on_map and not ally.hangar:
                hangar = Hangar(1, (unit.agent_type,), Amounts(None, None, None))
                self._put_aboard(unit, replace(ally, hangar=hangar))
                return

    def _put_aboard(self, unit: Unit, carrier: Unit) -> None:
        self.units[carrier.agent_id] = replace(
            carrier, passengers=(*carrier.passengers, unit.agent_id)
        )
        self.units[unit.agent_id] = replace(
            unplaced(unit), pos=carrier.pos, carried_by=carrier.agent_id
        )
