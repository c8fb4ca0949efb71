"""Many episodes of one game that step together: what is common to every game's batch."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.core.guards import true_or_false, whole_number
from fogline_engines.errors import BadConfig, EngineError, IllegalAction
from fogline_engines.kernels.device import Array, Device, Records
from fogline_engines.kernels.selection import open_device
from fogline_engines.training.seeding import SEED_CHAIN, Seeds, first_keys, seed_of

if TYPE_CHECKING:
    from fogline_engines.core.contract import State

MAX_ROWS = 2**24
MAX_THREADS = 1024

#: One seat for all the episodes of a batch, or one for each.
Seats: TypeAlias = int | NDArray[np.int64]


@dataclass(frozen=True)
class Step:
    """What a step gives. The next step writes over these arrays. A game may add fields."""

    #: An array, or a dict of them, with a row for each episode. A finished row shows its next.
    obs: Any
    #: float32: what this step earned.
    rewards: Array
    #: (n,) bool: the episode ended with this step.
    done: Array
    #: Where `done`, the finished episode's last observation.
    final_obs: Any
    #: (n, seats): the scores after this step. Where `done`, the finished episode's result.
    scores: Array


@dataclass(frozen=True)
class Snapshot:
    """A copy of some episodes. It lies on their device, and fits a batch on either."""

    kind: tuple[Any, ...]
    n: int
    arrays: Mapping[str, Array]


class Batch(ABC):
    """`n` episodes, used from one thread at a time. Row i depends only on the seed and i.

    A game's subclass takes its options after these arguments. It makes its memory with `_array`
    and `_records`, binds its kernels with `device.bind`, and sets `seats`, `obs` and `_actions`.
    """

    devices: ClassVar[tuple[str, ...]] = ("cpu", "cuda")
    house_bots: tuple[str, ...] = ()
    seats: int
    obs: Any
    #: Where `step` puts the actions for the kernels. Its shape is the one that callers must give.
    _actions: Array
    #: The call that made this batch, which a copy repeats.
    _made_by: Callable[[], "Batch"]

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        batch = super().__new__(cls)
        batch._made_by = partial(cls, *arguments, **options)
        return batch

    def __init__(
        self,
        n: int,
        seed: Seeds = 0,
        device: str | Device = "cpu",
        threads: int = 1,
        *,
        auto_reset: bool = True,
        **unknown: object,
    ) -> None:
        if unknown:
            raise BadConfig(f"{type(self).__name__} has no option {next(iter(unknown))[:40]!r}")
        self.n = whole_number("n", n, 1, MAX_ROWS)
        #: If False, a finished episode stays as it ended, done and earning nothing, until `reset`.
        self.auto_reset = true_or_false("auto_reset", auto_reset)
        if not isinstance(device, Device):
            if device not in self.devices:
                known = " or ".join(map(repr, self.devices))
                raise BadConfig(f"the device must be {known}, not {repr(device)[:40]}")
            device = open_device(device, whole_number("threads", threads, 1, MAX_THREADS))
        self.device = device
        self._kept: dict[str, Array] = {}
        self._started = False
        self._every_row = device.put(np.arange(self.n, dtype=np.int64))
        #: For kernels, which call `seeding.begin_episode` on a row's record at each reset.
        self._chains = self._records("seeds", SEED_CHAIN)
        self._seed_rows(seed, self._rows(None))

    def __len__(self) -> int:
        return self.n

    def __reduce__(self) -> tuple[Any, ...]:
        """Kernels are bound to their memory, so a copy is a new batch with these episodes."""
        arrays = {name: self.device.get(array) for name, array in self._kept.items()}
        return _remade, (self._made_by, Snapshot(self._kind(), self.n, arrays), self._started)

    @property
    def action_shape(self) -> tuple[int, ...]:
        return tuple(self._actions.shape)

    @property
    def nbytes(self) -> int:
        """The memory that grows with `n`."""
        arrays = {id(array): array for array in (*self._kept.values(), self._actions)}
        return sum(array.nbytes for array in (*arrays.values(), self._every_row))

    def reset(self, rows: Any = None, *, seed: Seeds | None = None) -> Any:
        """Start the next episode in `rows` (indices or a mask; by default all). Gives `obs`.

        With a `seed`, those rows start as they would in a new batch with that seed.
        """
        chosen = self._rows(rows)
        if len(chosen) < self.n:
            self._require_start()
        if seed is not None:
            self._seed_rows(seed, chosen)
        self._reset(self.device.put(chosen))
        self._started = True
        return self.obs

    def step(self, actions: Any) -> Step:
        """Step every row. `actions` holds integers of any width, in the shape `action_shape`."""
        self._require_start()
        self._take(actions, self._actions)
        return self._step()

    def house_actions(self, name: str, seat: int | None = None) -> Array:
        """What a house bot would play now in every row: for one seat, or by default for all."""
        self._require_start()
        if name not in self.house_bots:
            known = ", ".join(self.house_bots) or "none"
            raise BadConfig(f"no house bot is called {repr(name)[:40]}; this batch has {known}")
        return self._house_actions(name, None if seat is None else self._seat(seat))

    def seeds(self) -> list[Seed]:
        """Each episode's seed. A hosted match with it and these options plays out the same."""
        self._require_start()
        return [seed_of(key) for key in self._chains.read()["key"].tolist()]

    def snapshot(self, rows: Any = None) -> Snapshot:
        """Copy the episodes in `rows`, by default all, with their chance and their observations."""
        self._require_start()
        chosen = self.device.put(self._rows(rows, repeats=True))
        arrays = {name: array[chosen] for name, array in self._kept.items()}
        return Snapshot(self._kind(), len(chosen), arrays)

    def restore(self, snapshot: Snapshot, rows: Any = None) -> Any:
        """Put a snapshot's episodes into as many `rows`, or its only one into each. Gives `obs`."""
        chosen = self._rows(rows)
        if len(chosen) < self.n:
            self._require_start()
        if not isinstance(snapshot, Snapshot) or snapshot.kind != self._kind():
            raise BadConfig("this is no snapshot of a batch with this game and these options")
        if snapshot.n not in (1, len(chosen)):
            raise BadConfig(f"a snapshot of {snapshot.n} episodes does not fit {len(chosen)} rows")
        on_device = self.device.put(chosen)
        self._make_room(snapshot)
        for name, array in self._kept.items():
            # What is missing was made after the snapshot, and started out as zeros.
            saved = snapshot.arrays.get(name)
            array[on_device] = 0 if saved is None else self.device.put(saved)
        self._started = True
        self._restored(on_device)
        return self.obs

    def load(self, states: "State | Iterable[State]", rows: Any = None) -> Any:
        """Go on from copies of `states` in as many `rows`, or of one state in each. Gives `obs`.

        The rows begin a new episode, as in `reset`, but from there. A refusal changes no row.
        """
        chosen = self._rows(rows)
        given = list(states) if isinstance(states, Iterable) else [states]
        if len(given) not in (1, len(chosen)):
            raise BadConfig(f"{len(given)} states do not fit {len(chosen)} rows")
        for number, state in enumerate(given):
            if misfit := self._misfit(state) or (None if state.to_act else "its match is over"):
                raise BadConfig(f"state {number} cannot be loaded: {misfit}")
        self.reset(chosen)
        if len(chosen):
            self._load(given * (len(chosen) // len(given)), chosen)
        return self.obs

    @abstractmethod
    def _reset(self, rows: Array) -> None:
        """Begin a new episode in each of `rows`, an int64 array on the device."""

    @abstractmethod
    def _step(self) -> Step:
        """Play `_actions` in `_every_row`, and reset what finishes if `auto_reset` is set."""

    def _house_actions(self, name: str, seat: int | None) -> Array:
        raise NotImplementedError

    def _misfit(self, state: Any) -> str | None:
        """Why `state`, which may be anything, does not fit this game and these options."""
        return f"{type(self).__name__} loads no states"

    def _load(self, states: Sequence[Any], rows: NDArray[np.int64]) -> None:
        """Write each state over its row, which was just reset, and bring `obs` up to date."""
        raise NotImplementedError

    def _make_room(self, snapshot: Snapshot) -> None:  # noqa: B027 (most batches have it all)
        """Make any memory that the snapshot holds and that this batch makes only on first use."""

    def _restored(self, rows: Array) -> None:  # noqa: B027 (most batches have nothing to do)
        """Bring up to date whatever is not in `_array`s and `_records`."""

    def _kind(self) -> tuple[Any, ...]:
        """What two batches must share to swap snapshots. Add any option that rows don't hold."""
        return type(self), self.seats

    def _array(self, name: str, dtype: DTypeLike, *shape: int) -> Array:
        """Zeros of shape (n, *shape), which snapshots include."""
        self._kept[name] = self.device.zeros((self.n, *shape), dtype)
        return self._kept[name]

    def _records(self, name: str, dtype: np.dtype[np.void]) -> Records:
        """A zeroed record for each episode, which snapshots include."""
        records = Records(self.device, self.n, dtype)
        self._kept[name] = records.bytes
        return records

    def _take(self, actions: Any, into: Array) -> None:
        try:
            given = self.device.put(actions)
        except (TypeError, ValueError) as error:
            raise IllegalAction(
                f"actions must be an array of shape {into.shape}: {error}"
            ) from None
        if given.shape != into.shape:
            raise IllegalAction(f"actions must have the shape {into.shape}, not {given.shape}")
        if given.dtype != into.dtype:
            if given.dtype.kind not in "iu":
                raise IllegalAction(f"actions must be integers, not {given.dtype.name} values")
            if not np.can_cast(given.dtype, into.dtype):
                # Wrapping around could turn a senseless number into a real action.
                have, room = np.iinfo(given.dtype), np.iinfo(into.dtype)
                given = given.clip(max(have.min, room.min), min(have.max, room.max))
        into[...] = given

    def _rows(self, rows: Any, *, repeats: bool = False) -> NDArray[np.int64]:
        if rows is None:
            return np.arange(self.n, dtype=np.int64)
        given = np.atleast_1d(self.device.get(rows))
        if given.dtype == bool and given.shape == (self.n,):
            return np.flatnonzero(given).astype(np.int64)
        if given.ndim != 1 or (given.dtype.kind not in "iu" and given.size):
            raise BadConfig(f"rows must be a list of indices, or a mask of {self.n} booleans")
        if (outside := given[(given < 0) | (given >= self.n)]).size:
            raise BadConfig(f"rows are 0 to {self.n - 1}, not {outside[0]}")
        if not repeats and len(np.unique(given)) < len(given):
            raise BadConfig("rows must not name a row twice")
        return given.astype(np.int64)

    def _seat(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self.seats - 1)

    def _seed_rows(self, seed: Seeds, rows: NDArray[np.int64]) -> None:
        chains = np.zeros(len(rows), SEED_CHAIN)
        chains["next_key"] = first_keys(seed, rows)
        self._chains.write(chains, self.device.put(rows))

    def _require_start(self) -> None:
        if not self._started:
            raise EngineError("the episodes have not started: call reset() first")


def _remade(make: Callable[[], Batch], snapshot: Snapshot, started: bool) -> Batch:
    batch = make()
    batch.restore(snapshot)
    batch._started = started
    return batch


class LockstepBatch(Batch):
    """A batch that can stand for `n` hosted matches in which every seat acts at every step.

    Its options include the fields of the game's config. Given a seed for each episode and
    `auto_reset=False`, row i is `game.start(config, seed[i])`. Its ranks follow its scores, and its
    default action is one array for all seats and steps. All below is in host memory, and a `seat`
    may also be an array with one for each row.
    """

    #: The length of the longest episode.
    most_steps: ClassVar[int]

    @abstractmethod
    def seat_views(self, seat: Seats) -> dict[str, Any]:
        """A copy of the seat's view of every episode, in which each value has a row for each."""

    @abstractmethod
    def public_configs(self) -> list[dict[str, Any]]:
        """What `Game.public_config` tells of each episode."""

    @abstractmethod
    def check(self, seat: Seats, actions: object) -> NDArray[Any]:
        """What `State.check` gives, for a seat's actions in every episode. Raises IllegalAction."""

    @abstractmethod
    def house_moves(self, name: str, seat: Seats) -> NDArray[Any]:
        """What a house bot would play now in that seat of every episode."""

    def _part_of(self, seat: Seats) -> Callable[[Array], NDArray[Any]]:
        """What copies that seat's part out of an array whose axes begin (row, seat)."""
        places = self.device.put(np.arange(self.n) * self.seats + self._seat_of_each(seat))
        return lambda array: self.device.get(array.reshape(-1, *array.shape[2:]).take(places, 0))

    def _seat_of_each(self, seat: Seats) -> NDArray[np.int64]:
        self._require_start()
        if not isinstance(seat, np.ndarray):
            return np.full(self.n, self._seat(seat))
        if seat.shape != (self.n,) or seat.min() < 0 or seat.max() >= self.seats:
            raise BadConfig(f"give {self.n} seats, each from 0 to {self.seats - 1}")
        return seat


class Batched:
    """A game with a batch of its own inherits this. Any other gets `LoopBatch`."""

    batch_type: ClassVar[type[Batch]]
