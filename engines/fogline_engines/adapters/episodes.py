"""One episode after another, as a learner sees them. Every adapter is a thin layer over this."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Action, Game, Viewer
from fogline_engines.core.registry import get_game
from fogline_engines.core.views import same
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.rendering.pictures import Painter, Picture, Pictures, open_painter
from fogline_engines.training.tensors import Ids, Tensors, id_mask


class Episodes:
    def __init__(
        self,
        game: str | Game[Any],
        *,
        config: Mapping[str, Any] | None = None,
        seats: int | None = None,
        setups: Sequence[Any] | None = None,
        render_mode: str | None = None,
        viewer: Viewer = "full",
        **options: Any,
    ) -> None:
        self.game = get_game(game) if isinstance(game, str) else game
        if not isinstance(self.game, Tensors):
            raise BadConfig(f"{self.game.name} has no tensors, so it has no training environment")
        self.tensors: Tensors = self.game
        self.config = self.game.read_config(dict(config or {}))
        if seats is None:
            seats = self.game.seat_range(self.config).default if setups is None else len(setups)
        self.game.check_seat_count(self.config, seats)
        if setups is not None and len(setups) != seats:
            raise BadConfig(f"there are {seats} seats, but {len(setups)} setups")
        self._setups = [self.game.check_setup(self.config, s) for s in setups or [None] * seats]
        self.names = [f"player_{seat}" for seat in range(seats)]
        self.metadata: dict[str, Any] = {"name": self.game.name, "render_modes": []}
        if isinstance(self.game, Pictures):
            self.metadata |= {"render_modes": ["rgb_array"], "render_fps": self.game.frame_rate}
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise BadConfig(f"{self.game.name} has no render mode {render_mode!r}")
        self.render_mode, self._viewer, self._options = render_mode, viewer, options
        self._next_seeds = Chance(Seed.fresh())
        self.reset(None)  # spaces come from encoders, and encoders from an episode

    def reset(self, seed: int | Seed | None) -> None:
        """A seed starts the same episode as anywhere else, and fixes those after it."""
        if seed is None:
            self.seed = self._next_seeds.seed()
        else:
            self.seed = Seed.of(seed)
            self._next_seeds = Chance(self.seed.derive("next games"))
        self.state = self.game.start(self.config, self.seed, self._setups)
        self.views = [self.state.view(seat) for seat in range(len(self.names))]
        public, noise = self.game.public_config(self.config, self.seed), self.seed.derive("noise")
        self.encoders = [
            self.tensors.encoder(public, seat, view, Chance(noise, seat), **self._options)
            for seat, view in enumerate(self.views)
        ]
        #: The seats that acted in the latest step, or whose view it changed.
        self.noticed = set(range(len(self.names)))
        self._chosen: dict[int, Action] = {}
        self._masked_out: set[int] = set()
        self._painter: Painter | None = None
        if self.render_mode:
            self._painter = open_painter(self.game, public, self._viewer, self.names)

    @property
    def over(self) -> bool:
        return not self.state.to_act

    @property
    def undecided(self) -> list[int]:
        """The seats that have yet to choose before the next step."""
        return [seat for seat in self.state.to_act if seat not in self._chosen]

    def legal(self, seat: int) -> Sequence[int] | None:
        return self.state.legal(seat) if seat in self.state.to_act else None

    def observation(self, seat: int) -> Any:
        encoder = self.encoders[seat]
        observation = encoder.observation(self.views[seat])
        if not isinstance(encoder.action_space, Ids):
            return observation
        mask = id_mask(encoder.action_space, self.legal(seat))
        return {"observation": observation, "action_mask": mask}

    def info(self, seat: int) -> dict[str, Any]:
        info = self.encoders[seat].info(self.views[seat], self.legal(seat))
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
        """An id that is masked out plays the default action, so that unmasked samplers work.

        What is no action of the game at all raises IllegalAction.
        """
        if self.over:
            raise IllegalAction("the episode is over; call reset()")
        self._masked_out.discard(seat)
        space = self.encoders[seat].action_space
        if isinstance(space, Ids) and hasattr(action, "__index__"):
            action = operator.index(action)
            legal = self.legal(seat)
            if legal is not None and 0 <= action < space.count and action not in legal:
                self._masked_out.add(seat)
                action = self.state.default_action(seat)
        self._chosen[seat] = self.state.check(seat, action)

    def step(self) -> list[float]:
        """Apply what was chosen, and return each seat's reward."""
        actions, self._chosen = self._chosen, {}
        self.state.apply(actions)
        rewards, self.noticed = [0.0] * len(self.names), set()
        for seat, before in enumerate(self.views):
            after = self.views[seat] = self.state.view(seat)
            if seat in actions or not same(before, after):
                self.noticed.add(seat)
                rewards[seat] = float(self.encoders[seat].reward(before, after, seat in actions))
        return rewards

    def render(self) -> Picture | None:
        return self._painter.paint(self.state.view(self._viewer)) if self._painter else None
