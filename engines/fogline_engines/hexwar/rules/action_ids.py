"""Where each of a team's actions lies among its ids."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from fogline_engines.hexwar.rules.hexes import DIRECTIONS, hexes_within
from fogline_engines.hexwar.rules.orders import ActionType
from fogline_engines.hexwar.rules.units import Unit

END_OF_TURN_ID = 0
#: The blocks that each unit owns, in order.
BLOCKS = (
    ActionType.MOVE,
    ActionType.ATTACK,
    ActionType.INTERACT,
    ActionType.RELEASE,
    ActionType.SWITCH_WEAPON,
)


def block_sizes(unit: Unit) -> tuple[int, ...]:
    return (
        hexes_within(int(unit.mobility)),
        hexes_within(max((weapon.attack_range for weapon in unit.weapons), default=0)),
        len(DIRECTIONS),
        len(DIRECTIONS) * unit.hangar.capacity if unit.hangar else 0,
        len(unit.weapons) if len(unit.weapons) >= 2 else 0,
    )


class ActionIds:
    """One team's ids, which are fixed for the match."""

    def __init__(self, blocks: Mapping[str, Sequence[int]], count: int) -> None:
        #: The first id of each block of each unit.
        self.blocks = blocks
        self.count = count
        self._owners = sorted(blocks, key=lambda agent_id: blocks[agent_id][0])

    @classmethod
    def of(cls, units: Iterable[Unit]) -> Self:
        blocks: dict[str, list[int]] = {}
        count = END_OF_TURN_ID + 1
        for unit in units:
            for size in block_sizes(unit):
                blocks.setdefault(unit.agent_id, []).append(count)
                count += size
        return cls(blocks, count)

    def of_unit(self, agent_id: str) -> range:
        first = self.blocks[agent_id][0]
        following = self._owner_index(first) + 1
        last = following == len(self._owners)
        return range(first, self.count if last else self.blocks[self._owners[following]][0])

    def of_block(self, agent_id: str, action_type: ActionType) -> range:
        bounds, block = (
            [*self.blocks[agent_id], self.of_unit(agent_id).stop],
            BLOCKS.index(action_type),
        )
        return range(bounds[block], bounds[block + 1])

    def locate(self, action_id: int) -> tuple[str, ActionType, int]:
        """The unit, the block and the offset within it, for an id from 1 to `count` - 1."""
        agent_id = self._owners[self._owner_index(action_id)]
        starts = self.blocks[agent_id]
        block = bisect_right(starts, action_id) - 1
        return agent_id, BLOCKS[block], action_id - starts[block]

    def attacks_among(self, ids: Sequence[int]) -> list[int]:
        """`ids` ascend, as legal ones do."""
        blocks = (self.of_block(owner, ActionType.ATTACK) for owner in self._owners)
        return [
            each
            for block in blocks
            for each in ids[bisect_left(ids, block.start) : bisect_left(ids, block.stop)]
        ]

    def _owner_index(self, action_id: int) -> int:
        return bisect_right(self._owners, action_id, key=lambda owner: self.blocks[owner][0]) - 1
