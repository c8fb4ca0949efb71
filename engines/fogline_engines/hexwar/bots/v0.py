"""The house bot `v0`, which is the reference's."""

from collections.abc import Sequence

from fogline_engines.core.contract import HouseBot, View
from fogline_engines.hexwar.rules.action_ids import ActionIds


class V0Bot(HouseBot):
    """Picks evenly among its legal attacks or, without one, among all its legal ids."""

    def act(self, view: View, legal: Sequence[int] | None) -> int:
        assert legal is not None
        ids = ActionIds(view["action_blocks"], view["action_count"])
        return self.chance.choice(ids.attacks_among(legal) or legal)
