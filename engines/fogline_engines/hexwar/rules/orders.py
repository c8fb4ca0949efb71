"""The structured form of an action, and the reasons for which one is refused."""

from enum import StrEnum
from typing import Any, NamedTuple

from fogline_engines.errors import IllegalAction
from fogline_engines.hexwar.rules.hexes import Hex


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


class Order(NamedTuple):
    """An action in structured form."""

    action_type: ActionType
    agent_id: str | None = None
    des: Hex | None = None
    target_id: int | str | None = None
    weapon_idx: int | None = None

    def to_data(self) -> dict[str, Any]:
        des = self.des and list(self.des)
        data = self._asdict() | {"action_type": self.action_type.value, "des": des}
        return {name: value for name, value in data.items() if value is not None}


END_OF_TURN = Order(ActionType.END_OF_TURN)
