"""The structured form of an action, and the reasons for which one is refused."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, ValidationError

from fogline_engines.core.views import plain
from fogline_engines.errors import IllegalAction, explain
from fogline_engines.hexwar.formats.entries import Name, Position, Whole


class ActionType(StrEnum):
    END_OF_TURN = "END_OF_TURN"
    MOVE = "MOVE"
    ATTACK = "ATTACK"
    INTERACT = "INTERACT"
    RELEASE = "RELEASE"
    SWITCH_WEAPON = "SWITCH_WEAPON"


class Refused(IllegalAction):
    """`reason` is a code such as `unknown_target`, with which the message begins."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason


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

    def to_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


END_OF_TURN = Order(action_type=ActionType.END_OF_TURN)


def read_order(data: object) -> Order:
    if isinstance(data, Order):
        return data
    if not isinstance(data, dict):
        raise Refused("bad_action", "an action is a whole-number id, or an object with action_type")
    try:
        return Order.model_validate(plain(data))
    except ValidationError as error:
        raise Refused("bad_action", explain(error.errors())) from None
