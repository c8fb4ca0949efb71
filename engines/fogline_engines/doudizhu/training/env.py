"""One table behind `reset` and `step`, shaped like DouZero's environment."""

from typing import Any

from fogline_engines.core.chance import Seed
from fogline_engines.doudizhu.actions import check_move
from fogline_engines.doudizhu.game import GAME
from fogline_engines.doudizhu.rules.play import LANDLORD, POSITIONS, SEATS
from fogline_engines.doudizhu.rules.scoring import has_won
from fogline_engines.doudizhu.table import Table
from fogline_engines.doudizhu.training.observations import Encoder, Observation, bare_observation
from fogline_engines.doudizhu.training.rewards import objective_number, reward
from fogline_engines.errors import IllegalAction

_NO_REWARDS = dict.fromkeys(POSITIONS, 0.0)


class Env:
    """Plays episodes without bidding. With `encoding=None`, observations have no arrays."""

    def __init__(
        self,
        objective: str = "wp",
        encoding: str | None = "general",
        *,
        face_up: int = 0,
        hidden_fill: str = "noise",
        seed: Seed | int | str | None = None,
    ) -> None:
        self._objective = objective_number(objective)
        self._seed = Seed.fresh() if seed is None else Seed.of(seed)
        encoder = Encoder(
            "general" if encoding is None else encoding, hidden_fill=hidden_fill, seed=self._seed
        )
        self._observe = bare_observation if encoding is None else encoder.observe
        self._table = Table(GAME.read_config({"face_up": face_up}).face_up)
        self._deals = 0
        self._role = LANDLORD

    def reset(self) -> Observation:
        """Deal again. A seed's first deal is that of a hosted match with the same seed."""
        self._table.deal(self._seed, self._deals)
        self._table.begin(LANDLORD)
        self._deals += 1
        self._role = LANDLORD
        return self._observe(self._table, LANDLORD)

    def step(
        self, action: object
    ) -> tuple[Observation | None, dict[str, float], bool, dict[str, Any]]:
        """Play an id or cards. Returns `obs, rewards, done, info`, with rewards by position."""
        table = self._table
        if not table.legal:
            raise IllegalAction("no episode is under way; call reset()")
        table.play(check_move(table, action))
        if table.legal:
            self._role = (self._role + 1) % SEATS
            return self._observe(table, self._role), _NO_REWARDS.copy(), False, {}
        rewards = {
            position: float(reward(table.record, seat, self._objective))
            for seat, position in enumerate(POSITIONS)
        }
        winner = "landlord" if has_won(table.record, LANDLORD) else "farmers"
        return None, rewards, True, {"winner": winner}
