"""Where `commander` looks for enemies that it cannot see."""

from collections.abc import Iterator

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import View
from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.hexes import Hex, distance, nearby
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.units import Contact, Unit

#: With each this many turns without a shot, it looks for enemies one level stealthier.
_TURNS_PER_STEALTH = 4
_MAX_EXPECTED_STEALTH = 2
_NEVER = -1


class Search:
    def __init__(self, board: Board, chance: Chance) -> None:
        self._board = board
        self._chance = chance
        #: The turn in which each hex was last searched.
        self._searched = dict.fromkeys(board.terrain, _NEVER)
        #: Enemies as they were last seen, unless they are known to have gone from there.
        self.last_seen: dict[str, Contact] = {}
        #: The team's turns since the faction last fired or was hit.
        self.quiet_turns = 0
        self._home: Hex | None = None
        self._enemy_camp: Hex = (0, 0)
        self._turn = 0
        #: Where each unit is bound this turn, so that the others look elsewhere.
        self._claimed: list[Hex] = []

    def observe(self, view: View) -> None:
        for card in view["enemies"]:
            self.last_seen[card["agent_id"]] = Contact.from_card(card)
        for event in view["events"]:
            if event["type"] == "attack":
                self.quiet_turns = 0
                if event["destroyed"]:
                    self.last_seen.pop(event["target_id"], None)

    def sweep(self, knowledge: Knowledge) -> None:
        """Note what the faction sees at the start of a turn."""
        self._turn, self._claimed = knowledge.turns_completed, []
        if self._home is None:
            self._guess_the_enemy_camp(knowledge)
        self.quiet_turns += 1
        stealth = min(1 + self.quiet_turns // _TURNS_PER_STEALTH, _MAX_EXPECTED_STEALTH)
        for unit in knowledge.friend_at.values():
            for place in (unit.pos, *nearby(unit.pos, unit.sight_radius(stealth), self._searched)):
                self._searched[place] = self._turn
        self.last_seen = {
            agent_id: enemy
            for agent_id, enemy in self.last_seen.items()
            if agent_id in knowledge.enemies
            or not any(
                distance(friend.pos, enemy.pos) <= friend.sight_radius(enemy.stealth_level)
                for friend in knowledge.friend_at.values()
            )
        }

    def is_enemy_half(self, place: Hex) -> bool:
        """Whether a hex is on the enemy's half of the map."""
        return distance(place, self._enemy_camp) < distance(place, self._home or place)

    def goals(self, unit: Unit) -> Iterator[list[Hex]]:
        """Sets of hexes worth going to, best first."""
        ground = self._board.passable(unit.move_type)
        if self._searched.get(self._enemy_camp) == _NEVER:
            # A different way in each match, or people would learn where to wait.
            camp = nearby(self._enemy_camp, 3, ground)
            if camp:
                yield [self._chance.choice(sorted(camp))]
        stalest = sorted(ground, key=lambda p: (self._searched[p], not self.is_enemy_half(p)))
        for share in (8, 2):
            stale = stalest[: 1 + len(stalest) // share]
            unclaimed = [p for p in stale if not nearby(p, 3, self._claimed)] or stale
            goal = min(unclaimed, key=lambda place: distance(unit.pos, place))
            self._claimed.append(goal)
            yield [place for place in (goal, *nearby(goal, 1, ground)) if place != unit.pos]
        yield [place for place in ground if self._searched[place] < self._turn]

    def _guess_the_enemy_camp(self, knowledge: Knowledge) -> None:
        """Across the middle of the map from the faction's own."""
        home = _middle(list(knowledge.friend_at or self._board.terrain))
        centre = _middle(list(self._board.terrain))
        opposite = (2 * centre[0] - home[0], 2 * centre[1] - home[1])
        self._home = home
        self._enemy_camp = min(self._board.terrain, key=lambda place: distance(place, opposite))


def _middle(places: list[Hex]) -> Hex:
    q, r = (round(sum(axis) / len(places)) for axis in zip(*places, strict=True))
    return q, r
