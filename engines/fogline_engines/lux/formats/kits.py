"""The lines that Lux's official runner exchanges with a starter-kit program."""

from collections.abc import Mapping
from typing import Any

from fogline_engines.core.contract import Action, View
from fogline_engines.core.interfaces import StarterKits
from fogline_engines.errors import IllegalAction
from fogline_engines.lux.actions import read_action
from fogline_engines.lux.rules.parameters import TOLD, TOLD_CONSTANTS


class LuxKits(StarterKits):
    def kit_request(
        self, config: Mapping[str, Any], seat: int, view: View, bank_ms: int
    ) -> dict[str, Any]:
        env_cfg = {name: config[name] for name in (*TOLD_CONSTANTS, *TOLD)}
        return {
            "obs": view,
            "step": view["steps"],
            "remainingOverageTime": bank_ms / 1000 if bank_ms % 1000 else bank_ms // 1000,
            "player": f"player_{seat}",
            "reward": float(view["team_wins"][seat]),
            "info": {} if view["steps"] else {"env_cfg": env_cfg},
        }

    def kit_action(self, seat: int, view: View, reply: object) -> Action:
        if not isinstance(reply, dict) or "action" not in reply:
            raise IllegalAction('a reply is an object with the key "action"')
        return read_action(reply["action"], view["units_mask"][seat])
