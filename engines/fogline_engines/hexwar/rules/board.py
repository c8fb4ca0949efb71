"""The map: each hex's terrain, what it costs to enter, and the cheapest routes over it."""

from collections.abc import Container, Mapping
from heapq import heappop, heappush
from typing import Any, Self, TypeAlias

from fogline_engines.hexwar.rules.hexes import DIRECTIONS, Hex, neighbours

#: The cost to enter, by terrain and move type. 0, or no entry, is impassable.
Costs: TypeAlias = Mapping[str, Mapping[str, int]]

STANDARD_COSTS: Costs = {
    terrain: dict(zip(("foot", "wheel", "track", "air", "ship", "sub"), row, strict=True))
    for terrain, row in {
        "plain": (1, 1, 1, 1, 0, 0),
        "road": (1, 1, 1, 1, 0, 0),
        "city": (1, 1, 1, 1, 0, 0),
        "forest": (1, 3, 2, 1, 0, 0),
        "hill": (1, 3, 2, 1, 0, 0),
        "swamp": (2, 0, 3, 1, 0, 0),
        "mountain": (3, 0, 0, 1, 0, 0),
        "shallows": (2, 0, 0, 1, 1, 0),
        "sea": (0, 0, 0, 1, 1, 1),
    }.items()
}
HOLE = -1


class Board:
    def __init__(self, terrain: Mapping[Hex, str], costs: Costs) -> None:
        self.terrain = terrain
        self.costs = costs
        self.width = 1 + max(q for q, _ in terrain)
        self.height = 1 + max(r for _, r in terrain)
        self._passable: dict[tuple[str, int | None], dict[Hex, int]] = {}

    def to_data(self) -> dict[str, Any]:
        """`grid[q][r]` is an index into `terrain_types`, or -1 for a hole."""
        codes: dict[str | None, int] = {name: code for code, name in enumerate(self.costs)}
        return {
            "width": self.width,
            "height": self.height,
            "terrain_types": list(self.costs),
            "costs": {name: dict(row) for name, row in self.costs.items()},
            "grid": [
                [codes.get(self.terrain.get((q, r)), HOLE) for r in range(self.height)]
                for q in range(self.width)
            ],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        terrain = {
            (q, r): data["terrain_types"][code]
            for q, column in enumerate(data["grid"])
            for r, code in enumerate(column)
            if code != HOLE
        }
        return cls(terrain, data["costs"])

    def passable(self, move_type: str, max_cost: int | None = None) -> Mapping[Hex, int]:
        """The hexes that this move type can enter, for at most `max_cost`, and what each costs."""
        if (move_type, max_cost) not in self._passable:
            self._passable[move_type, max_cost] = {
                place: cost
                for place, terrain in self.terrain.items()
                if (cost := self.costs[terrain].get(move_type))
                and (max_cost is None or cost <= max_cost)
            }
        return self._passable[move_type, max_cost]


class Reach:
    """The cheapest routes from `start` that cost at most `budget` and avoid `blocked`.

    Given `goals`, the search stops at the cheapest of them (ties: lowest q, then r).
    """

    def __init__(
        self,
        passable: Mapping[Hex, int],
        start: Hex,
        budget: float,
        blocked: Container[Hex] = (),
        goals: Container[Hex] = (),
    ) -> None:
        self._passable = passable
        #: What the route to each hex costs.
        self.costs = costs = {start: 0}
        self.goal: Hex | None = None
        frontier = [(0, start)]
        while frontier:
            spent, here = heappop(frontier)
            if here in goals:
                self.goal = here
                return
            if spent + 1 > budget:
                continue
            q, r = here
            for dq, dr in DIRECTIONS:
                # A hex costs the same from every side, so the first way found to it is cheapest.
                there = (q + dq, r + dr)
                if there not in costs and there in passable and there not in blocked:
                    total = spent + passable[there]
                    if total <= budget:
                        costs[there] = total
                        heappush(frontier, (total, there))

    def route(self, end: Hex) -> list[Hex]:
        """From the start to `end`, traced backwards by the lowest direction among equals."""
        route = [end]
        while self.costs[end]:
            before = self.costs[end] - self._passable[end]
            end = next(place for place in neighbours(end) if self.costs.get(place) == before)
            route.append(end)
        return route[::-1]
