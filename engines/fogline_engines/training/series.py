"""A series: many matches between the same players, which the game contract sees as one.

Its "seats" are the players. Player p sits in seat (p + i) mod seats of match i, and each of its
views and actions has a row for each match.
"""

import struct
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Config, Game, Standing, State, View, Viewer
from fogline_engines.core.selfplay import house_bots_to_try
from fogline_engines.errors import BadConfig
from fogline_engines.training.batch import Batched, LockstepBatch

#: With more, a step's actions as 64-bit integers might not fit one message to a server.
MAX_SERIES_MATCHES = 2048


def has_series(game: Game[Any]) -> bool:
    return isinstance(game, Batched) and issubclass(game.batch_type, LockstepBatch)


def batch_type_of(game: Game[Any]) -> type[LockstepBatch]:
    if isinstance(game, Batched) and issubclass(game.batch_type, LockstepBatch):
        return game.batch_type
    raise BadConfig(f"{game.name} cannot be played as a series; leave out games")


def match_seed(series_seed: Seed, number: int) -> Seed:
    # Stored series depend on this label.
    return series_seed.derive(f"game {number}")


def seat_in(number: int, player: int, seats: int) -> int:
    return (player + number) % seats


def pack_actions(actions: NDArray[Any]) -> bytes:
    """The stored form of a player's actions in every match.

    It is the bytes a value, the number of axes, their sizes, and then the values, deflated.
    """
    narrow = actions.astype(np.int8)
    values = narrow if np.array_equal(narrow, actions) else actions.astype("<i8")
    header = struct.pack(f"<BB{values.ndim}I", values.itemsize, values.ndim, *values.shape)
    # Looking only for runs of one value is quicker than any search for repeats.
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    return header + packer.compress(values.tobytes()) + packer.flush()


def unpack_actions(packed: bytes) -> NDArray[Any]:
    header = struct.Struct(f"<BB{packed[1]}I")
    width, _, *shape = header.unpack_from(packed)
    return np.frombuffer(zlib.decompress(packed[header.size :]), f"<i{width}").reshape(shape)


@dataclass(frozen=True, slots=True)
class SeriesStanding(Standing):
    """A player scores 1 for each match that it won alone, and a share for one that it tied.

    Where the game's score is what counts, a player has the mean of its scores.
    """

    #: For each match, the players' scores in it.
    games: list[list[float]]


class SeriesState(State):
    def __init__(
        self,
        game: Game[Any],
        config: Config,
        seed: Seed,
        games: int,
        house_bots: Sequence[str | None],
        device: str = "cpu",
        first: int = 0,
    ) -> None:
        """`house_bots` has an entry for each player. A house bot's move is its default action."""
        seeds = [match_seed(seed, first + number) for number in range(games)]
        options = config.model_dump()
        self._batch = batch_type_of(game)(games, seeds, device, auto_reset=False, **options)
        self._batch.reset()
        self._players = tuple(range(self._batch.seats))
        self._rows = np.arange(games)
        #: By player and match.
        self.seats = np.array(
            [[seat_in(n, p, len(self._players)) for n in range(games)] for p in self._players]
        )
        self.configs = self._batch.public_configs()
        self._house_bots = house_bots
        single = game.start(config, seed, [None] * len(self._players))
        self._idle, self._score_range = single.default_action(0), single.standing().score_range
        self._joint = np.zeros(self._batch.action_shape, self._idle.dtype)
        self._scores: NDArray[Any] = np.zeros((games, len(self._players)), np.int64)
        self._steps, self._over = 0, False
        self._prepare()

    @property
    def to_act(self) -> tuple[int, ...]:
        return () if self._over else self._players

    def view(self, viewer: Viewer) -> View:
        if isinstance(viewer, int):
            return self._views.pop(viewer, None) or self._batch.seat_views(self.seats[viewer])
        return {"step": self._steps, "steps": self._batch.most_steps}

    def check(self, seat: int, action: object) -> bytes:
        if isinstance(action, bytes):
            return action  # only the log has these: the referee takes nothing but JSON data
        if isinstance(action, list):
            action = [self._idle if each is None else each for each in action]
        return pack_actions(self._batch.check(self.seats[seat], action))

    def default_action(self, seat: int) -> bytes:
        if seat in self._house_moves:
            return self._house_moves[seat]
        return pack_actions(np.broadcast_to(self._idle, self._joint[:, 0].shape))

    def apply(self, actions: Mapping[int, bytes]) -> None:
        for player, seats in enumerate(self.seats):
            self._joint[self._rows, seats] = unpack_actions(actions[player])
        step, fetch = self._batch.step(self._joint), self._batch.device.get
        self._scores = fetch(step.scores)[self._rows, self.seats].T
        self._steps, self._over = self._steps + 1, bool(fetch(step.done).all())
        self._prepare()

    def standing(self) -> SeriesStanding:
        if bounds := self._score_range:
            mean = Standing.by_score(self._scores.mean(axis=0).tolist())
            games = self._scores.tolist()
            return SeriesStanding(mean.ranks, mean.scores, mean.sides, games, score_range=bounds)
        best = self._scores == self._scores.max(axis=1, keepdims=True)
        shares = (best / best.sum(axis=1, keepdims=True)).sum(axis=0).tolist()
        total = Standing.by_score([int(s) if s.is_integer() else s for s in shares])
        return SeriesStanding(total.ranks, total.scores, total.sides, self._scores.tolist())

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        raise TypeError("a series hides what its matches hide, so redraw those")

    def _prepare(self) -> None:
        """Do now what a step's end would ask for, since a server steps off its event loop."""
        self._views = {p: self._batch.seat_views(self.seats[p]) for p in self._players}
        self._house_moves = {}
        for player, name in enumerate(() if self._over else self._house_bots):
            if name:
                chosen = self._batch.house_moves(name, self.seats[player])
                self._house_moves[player] = self.check(player, chosen)


def warm_up_series(game: Game[Any], players: Collection[str | None]) -> None:
    """Compile what a series will call. Left undone, the first series does it, off the clock."""
    for name in house_bots_to_try(game, players) if has_series(game) else ():
        bots = [name] * game.seats.default
        state = SeriesState(game, game.config_model(), Seed.of(0), 2, bots, "cpu")
        state.apply({player: state.default_action(player) for player in state.to_act})
