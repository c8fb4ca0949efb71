"""For the page: all that one unit can do, with the route or the damage of each choice."""

from typing import Any

from fogline_engines.errors import EngineError
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.legality import id_to_order, legal_ids
from fogline_engines.hexwar.rules.orders import ActionType


def choices(knowledge: Knowledge, question: object) -> list[dict[str, Any]]:
    """Answers {"agent_id": ...} with that unit's legal actions, each with its `id`."""
    agent_id = question.get("agent_id") if isinstance(question, dict) else None
    if not isinstance(agent_id, str) or agent_id not in knowledge.ids.blocks:
        raise EngineError('ask {"agent_id": ...} about one of your own units')
    own = knowledge.ids.of_unit(agent_id)
    return [_described(knowledge, each) for each in legal_ids(knowledge) if each in own]


def _described(knowledge: Knowledge, action_id: int) -> dict[str, Any]:
    order = id_to_order(knowledge, action_id)
    choice = {"id": action_id, **order.to_data()}
    unit = knowledge.friends[choice["agent_id"]]
    if order.action_type is ActionType.MOVE and order.des:
        reach = knowledge.move_range(unit).reach
        choice["route"] = [list(place) for place in reach.route(order.des)]
        choice["cost"] = reach.costs[order.des]
        choice["boards"] = order.des in knowledge.friend_at
    elif order.action_type is ActionType.ATTACK:
        target = knowledge.enemies[choice["target_id"]]
        choice["damage"] = unit.damage_to(target)
        choice["destroys"] = choice["damage"] == target.endurance
    return choice
