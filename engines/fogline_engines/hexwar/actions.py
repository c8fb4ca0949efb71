"""What a seat sends, which may be anything, turned into an id or refused with the cause."""

from typing import Annotated, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, ValidationError

from fogline_engines.core.guards import is_integer
from fogline_engines.core.views import plain
from fogline_engines.errors import explain
from fogline_engines.hexwar.formats.entries import Name, Position, Whole
from fogline_engines.hexwar.rules import orders
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.legality import find_violation, id_to_order, order_to_id, resolve
from fogline_engines.hexwar.rules.orders import ActionType, Refused


def _upper(value: object) -> object:
    return value.upper() if isinstance(value, str) else value


class Order(BaseModel):
    """An action in structured form."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    action_type: Annotated[ActionType, BeforeValidator(_upper)]
    agent_id: Name | None = None
    des: Position | None = Field(default=None, description="The hex aimed at, as [q, r].")
    target_id: StrictInt | Name | None = Field(
        default=None, description="An enemy or a carrier; for RELEASE, the passenger's position."
    )
    weapon_idx: Whole | None = None


ActionModel: TypeAlias = Annotated[int, Field(ge=0)] | Order


def read_order(data: object) -> orders.Order:
    if not isinstance(data, dict):
        raise Refused("bad_action", "an action is a whole-number id, or an object with action_type")
    try:
        return orders.Order(**vars(Order.model_validate(plain(data))))
    except ValidationError as error:
        raise Refused("bad_action", explain(error.errors())) from None


def checked_id(knowledge: Knowledge, action: object) -> int:
    """The id of a legal action, given in either form. Raises Refused for any other."""
    if not knowledge.to_act:
        raise Refused("not_your_turn", "this team is not to act")
    if is_integer(action):
        order = id_to_order(knowledge, int(action))
    else:
        order = resolve(knowledge, read_order(action))
    if violation := find_violation(knowledge, order):
        raise Refused(*violation)
    return order_to_id(knowledge, order)


def check_validity(knowledge: Knowledge, action: object) -> tuple[bool, str | None]:
    """Whether an action in either form is legal, and if not, the reason's code."""
    try:
        checked_id(knowledge, action)
    except Refused as refusal:
        return False, refusal.reason
    return True, None
