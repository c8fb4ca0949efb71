"""One episode after another, as a learner sees them. The adapters and `LoopBatch` stand on this."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, Self

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Action, Game, State
from fogline_engines.core.registry import get_game
from fogline_engines.core.views import same
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.training.copying import CopiedWhole, copied
from fogline_engines.training.tensors import Encoder, Ids, Tensors, id_mask


def next_seeds(seed: Seed) -> Seed:
    """What an environment that was reset with `seed` draws its later episodes' seeds from."""
    return seed.derive("next games")


def encoder_chance(seed: Seed, seat: int) -> Chance:
    return Chance(seed.derive("noise"), seat)


class Episodes(CopiedWhole):
    """A game without tensors has no `encoders`. It gives views, and pays its scores at the end."""

    def __init__(
        self,
        game: str | Game[Any],
        *,
        config: Mapping[str, Any] | None = None,
        seats: int | None = None,
        setups: Sequence[Any] | None = None,
        **options: Any,
    ) -> None:
        self.game = get_game(game) if isinstance(game, str) else game
        self.tensors = self.game if isinstance(self.game, Tensors) else None
        if options and not self.tensors:
            raise BadConfig(f"{self.game.name} has no option {next(iter(options))[:40]!r}")
        self.config = self.game.read_config(dict(config or {}))
        if seats is None:
            seats = self.game.seat_range(self.config).default if setups is None else len(setups)
        self.game.check_seat_count(self.config, seats)
        if setups is not None and len(setups) != seats:
            raise BadConfig(f"there are {seats} seats, but {len(setups)} setups")
        self.setups = [self.game.check_setup(self.config, s) for s in setups or [None] * seats]
        self.names = [f"player_{seat}" for seat in range(seats)]
        self._options = options
        self._next_seeds = Chance(Seed.fresh())
        self.reset(None)  # spaces come from encoders, and encoders from an episode

    def reset(self, seed: int | Seed | None) -> None:
        """A seed starts the same episode as anywhere else, and fixes those after it."""
        if seed is None:
            self.seed = self._next_seeds.seed()
        else:
            self.seed = Seed.of(seed)
            self._next_seeds = Chance(next_seeds(self.seed))
        self.public_config = self.game.public_config(self.config, self.seed)
        self.go_on_from(self.game.start(self.config, self.seed, self.setups))

    def go_on_from(self, state: State) -> None:
        self.state = state
        self.views = [state.view(seat) for seat in range(len(self.names))]
        self.encoders: list[Encoder[Any]] = []
        if self.tensors:
            make, told = self.tensors.encoder, self.public_config
            self.encoders = [
                make(told, seat, view, encoder_chance(self.seed, seat), **self._options)
                for seat, view in enumerate(self.views)
            ]
        #: The seats that acted in the latest step, or whose view it changed.
        self.noticed = set(range(len(self.names)))
        #: The checked actions for the next step, by seat.
        self.chosen: dict[int, Action] = {}
        self._masked_out: set[int] = set()
        self._legal: dict[int, Sequence[int] | None] = {}

    def another(self, seed: Seed, *, encoded: bool = True) -> Self:
        """An episode of its own with the same settings, which are not read again."""
        other = self._alike()
        other.tensors = self.tensors if encoded else None
        other.reset(seed)
        return other

    def clone(self) -> Self:
        """As a deep copy, but as quick as the game's own `State.clone`."""
        other = self._alike()
        changing = "views", "encoders", "noticed", "chosen", "_masked_out", "_next_seeds"
        vars(other).update(copied({name: vars(self)[name] for name in changing}))
        other.state, other._legal = self.state.clone(), {}
        return other

    def _alike(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    @property
    def over(self) -> bool:
        return not self.state.to_act

    @property
    def undecided(self) -> list[int]:
        """The seats that have yet to choose before the next step."""
        return [seat for seat in self.state.to_act if seat not in self.chosen]

    def legal(self, seat: int) -> Sequence[int] | None:
        if seat not in self._legal:
            self._legal[seat] = self.state.legal(seat) if seat in self.state.to_act else None
        return self._legal[seat]

    def observation(self, seat: int) -> Any:
        encoder = self.encoders[seat]
        observation = encoder.observation(self.views[seat])
        if not isinstance(encoder.action_space, Ids):
            return observation
        mask = id_mask(encoder.action_space, self.legal(seat))
        return {"observation": observation, "action_mask": mask}

    def encoder_info(self, seat: int) -> dict[str, Any]:
        return self.encoders[seat].info(self.views[seat], self.legal(seat))

    def info(self, seat: int) -> dict[str, Any]:
        info = self.encoder_info(seat)
        info |= {"to_act": seat in self.state.to_act, "illegal": seat in self._masked_out}
        if self.over:
            standing = self.state.standing()
            info |= {"rank": standing.ranks[seat], "score": standing.scores[seat]}
        return info

    def ending(self, seat: int) -> tuple[bool, bool]:
        """Terminated, and truncated."""
        truncated = self.over and bool(self.encoders[seat].truncated(self.views[seat]))
        return self.over and not truncated, truncated

    def choose(self, seat: int, action: Any) -> None:
        """Take an action that fits the encoder's observations, which may turn the board.

        An id that is masked out plays the default action, so that unmasked samplers work. What is
        no action of the game at all raises IllegalAction.
        """
        if self.over:
            raise IllegalAction("the episode is over; call reset()")
        self._masked_out.discard(seat)
        space, action = self.encoders[seat].action_space, self.encoders[seat].game_action(action)
        if isinstance(space, Ids) and hasattr(action, "__index__"):
            action = operator.index(action)
            legal = self.legal(seat)
            if legal is not None and 0 <= action < space.count and action not in legal:
                self._masked_out.add(seat)
                action = self.state.default_action(seat)
        self.submit(seat, action)

    def submit(self, seat: int, action: object) -> None:
        """Take an action as a bot would send it. An illegal one raises IllegalAction."""
        self.chosen[seat] = self.state.check(seat, action)

    def step(self) -> list[float]:
        """Apply what was chosen, and return each seat's reward."""
        actions, self.chosen = self.chosen, {}
        self._legal = {}
        self.state.apply(actions)
        rewards, self.noticed = [0.0] * len(self.names), set()
        for seat, before in enumerate(self.views):
            after = self.views[seat] = self.state.view(seat)
            if seat in actions or not same(before, after):
                self.noticed.add(seat)
                if self.encoders:
                    earned = self.encoders[seat].reward(before, after, seat in actions)
                    rewards[seat] = float(earned)
        if not self.encoders and self.over:
            return [float(score) for score in self.state.standing().scores]
        return rewards
