"""What one team knows. Legal moves, plans, planes and briefings are made from this alone."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from fogline_engines.core.contract import View
from fogline_engines.hexwar.rules.action_ids import ActionIds
from fogline_engines.hexwar.rules.board import Board, Reach
from fogline_engines.hexwar.rules.hexes import Hex, nearby, neighbours, spiral_index
from fogline_engines.hexwar.rules.units import Contact, Unit


class MoveRange:
    """Where one move could take a unit, if the hexes at the ends were free."""

    def __init__(self, board: Board, unit: Unit, enemies: frozenset[Hex]) -> None:
        self.depends_on = (unit.pos, unit.budget, enemies)
        self.reach = Reach(board.passable(unit.move_type), unit.pos, unit.budget, enemies)
        #: Each hex with its spiral index, in the order of those.
        self.indexed = sorted((spiral_index(unit.pos, end), end) for end in self.reach.costs)[1:]


class Knowledge:
    def __init__(
        self,
        board: Board,
        team: int,
        ids: ActionIds,
        friends: Iterable[Unit],
        enemies: Iterable[Contact],
        *,
        to_act: bool,
        turns_completed: int,
        ranges: dict[str, MoveRange] | None = None,
    ) -> None:
        """`ranges` may be kept from one step to the next, to save finding routes again."""
        self.board = board
        self.team = team
        self.ids = ids
        self.to_act = to_act
        self.turns_completed = turns_completed
        #: The faction's units in play, passengers included, by id.
        self.friends = {unit.agent_id: unit for unit in friends}
        #: The visible enemies, by id.
        self.enemies = {enemy.agent_id: enemy for enemy in enemies}
        self.friend_at = {u.pos: u for u in self.friends.values() if u.carried_by is None}
        self.enemy_at = {enemy.pos: enemy for enemy in self.enemies.values()}
        self._ranges = {} if ranges is None else ranges

    @classmethod
    def from_view(cls, config: Mapping[str, Any] | Board, view: View) -> Self:
        """From a seat's view, and the match's public config or the board read from it."""
        return cls(
            config if isinstance(config, Board) else Board.from_data(config["map"]),
            view["team_id"],
            ActionIds(view["action_blocks"], view["action_count"]),
            map(Unit.from_card, view["units"]),
            map(Contact.from_card, view["enemies"]),
            to_act=view["to_act"] == view["team_id"],
            turns_completed=view["turns_completed"],
        )

    @property
    def own_units(self) -> list[Unit]:
        return [unit for unit in self.friends.values() if unit.team_id == self.team]

    def looks_empty(self, place: Hex) -> bool:
        return place not in self.friend_at and place not in self.enemy_at

    def suppliers_beside(self, unit: Unit) -> list[Unit]:
        """In the order of the directions."""
        beside = filter(None, map(self.friend_at.get, neighbours(unit.pos)))
        return [friend for friend in beside if friend.supply and friend.agent_id != unit.agent_id]

    def resupplied(self, unit: Unit) -> Unit:
        """The unit as the end of its turn would leave it."""
        return unit.supplied(supplier.supply for supplier in self.suppliers_beside(unit))

    def move_range(self, unit: Unit) -> MoveRange:
        enemies = frozenset(nearby(unit.pos, int(unit.budget), self.enemy_at))
        cached = self._ranges.get(unit.agent_id)
        if cached is None or cached.depends_on != (unit.pos, unit.budget, enemies):
            cached = self._ranges[unit.agent_id] = MoveRange(self.board, unit, enemies)
        return cached
