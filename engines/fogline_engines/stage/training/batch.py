"""Stage for training: the learner in seat 0 against a house bot, or both seats for self-play."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.guards import one_of, quote, whole_number
from fogline_engines.errors import BadConfig
from fogline_engines.kernels.device import Array, Launch, Records
from fogline_engines.stage.actions import refusal
from fogline_engines.stage.bots.choices import BOT_NAMES
from fogline_engines.stage.formats.fields import read_list
from fogline_engines.stage.rules.constants import NOBODY, SEATS
from fogline_engines.stage.rules.moves import ACTIONS
from fogline_engines.stage.rules.records import CARD_TABLE, SEAT, SHARED
from fogline_engines.stage.ruleset import read_ruleset
from fogline_engines.stage.training import kernels
from fogline_engines.stage.training.features import LAYOUTS
from fogline_engines.stage.training.rewards import Weights
from fogline_engines.training.turn_based import IllegalRow, TurnBasedBatch, TurnBasedStep

_RULESET_OPTIONS = (
    "cards",
    "pool",
    "pool_members",
    "pool_lives",
    "turn_limit",
    "force_start_order",
)
_WEIGHTS = tuple(vars(Weights()))
MAX_STEP_LIMIT = 2**31 - 1


@dataclass(frozen=True)
class StageStep(TurnBasedStep):
    #: (n, 2000) bool: the ids that are legal now.
    masks: Array
    #: (n,) int8: the seat that `obs` and `masks` are for, or -1 in a row that waits for a reset.
    to_act: Array
    #: (n,) bool: `done` by `turn_limit` or `step_limit`, with nobody at three points.
    truncated: Array
    #: The sum of the episode's rewards, and (n,) the number of its steps, this one included.
    returns: Array
    lengths: Array


class StageBatch(TurnBasedBatch):
    """Actions are (n,), for the seat that is to act.

    With `opponent=None`, `rewards`, `returns` and `final_obs` gain an axis for the two seats.
    """

    house_bots = BOT_NAMES
    default_on_illegal = "flag"
    seats = SEATS

    def __init__(
        self,
        *args: Any,
        opponent: str | int | None = "heuristic",
        layout: str = "standard",
        decks: Sequence[object] = (None, None),
        step_limit: int = 1000,
        **options: Any,
    ) -> None:
        ruleset = read_ruleset(
            **{name: options.pop(name) for name in _RULESET_OPTIONS if name in options}
        )
        weights = Weights(**{name: options.pop(name) for name in _WEIGHTS if name in options})
        layout = one_of("layout", layout, LAYOUTS)
        if len(read_list(decks, "decks", SEATS)) != SEATS:
            raise BadConfig("decks must hold a deck, or None, for each of the two seats")
        deck_lists = [ruleset.deck_list(deck) for deck in decks]
        bot = _read_opponent(opponent)
        step_limit = whole_number("step_limit", step_limit, 1, MAX_STEP_LIMIT)
        super().__init__(*args, **options)

        card_tables = Records(self.device, 1, CARD_TABLE)
        card_tables.write(ruleset.card_table)
        self._records_by_row = kernels.Rows(
            self._chains,
            self._records("progress", kernels.PROGRESS),
            self._records("shared", SHARED),
            self._seat_records("firsts", deck_lists[0]),
            self._seat_records("seconds", deck_lists[1]),
            card_tables,
        )
        self._actions = self._array("actions", np.int32)
        results = self._make_results(LAYOUTS[layout], learners=SEATS if bot == NOBODY else 1)
        rewards = self.device.put(weights.table())
        settings = kernels.Settings(bot, step_limit, self.auto_reset, rewards)
        self._start, self._play = (
            self.device.bind(
                kernels.advance, self._records_by_row, self._actions, results, settings, start
            )
            for start in (True, False)
        )
        self._show = self.device.bind(kernels.show_turn, self._records_by_row, results)
        self._ruleset, self._opponent = ruleset, bot
        self._card_table = ruleset.card_table[0]
        if self.on_illegal != "flag":
            self._refused = self.device.zeros((self.n,), np.bool_)
            self._check = self.device.bind(
                kernels.mark_illegal, self._records_by_row, self._actions, self._refused
            )
        self._house_choices = self.device.zeros((self.n,), np.int32)
        self._choosers: dict[tuple[str, int | None], Launch] = {}
        self._options = (
            hashlib.sha256(ruleset.card_table.tobytes()).digest(),
            deck_lists,
            layout,
            bot,
        )

    def _seat_records(self, name: str, deck_list: list[int]) -> Records:
        records, seat = self._records(name, SEAT), np.zeros(1, SEAT)
        seat["deck_list"] = deck_list
        records.write(seat)
        return records

    def _make_results(self, width: int, learners: int) -> kernels.Results:
        results = kernels.Results(
            obs=self._array("obs", np.float32, width),
            masks=self._array("masks", np.bool_, ACTIONS),
            to_act=self._array("to_act", np.int8),
            rewards=self._array("rewards", np.float32, learners),
            done=self._array("done", np.bool_),
            truncated=self._array("truncated", np.bool_),
            illegal=self._illegal,
            final_obs=self._array("final_obs", np.float32, learners, width),
            scores=self._array("scores", np.int32, SEATS),
            returns=self._array("returns", np.float32, learners),
            lengths=self._array("lengths", np.int32),
        )
        shown = results._asdict()
        for name in ("rewards", "returns", "final_obs"):
            shown[name] = shown[name][:, 0] if learners == 1 else shown[name]
        if self.device.name == "cpu":
            # A step writes only what can change, so a caller's writing would never be undone.
            for name in ("obs", "masks", "final_obs", "returns"):
                shown[name] = shown[name].view()
                shown[name].flags.writeable = False
        self._result = StageStep(**shown)
        self.obs, self.masks, self.to_act = shown["obs"], shown["masks"], shown["to_act"]
        return results

    def observe(self, seat: int) -> Array:
        """A new array of one seat's observations, whether or not that seat is to act."""
        self._require_start()
        obs = self.device.zeros(self.obs.shape, np.float32)
        self.device.bind(kernels.observe_rows, self._records_by_row, self._seat(seat), obs)(
            self._every_row
        )
        return obs

    def _reset(self, rows: Array) -> None:
        self._start(rows)

    def _find_illegal(self, given: NDArray[Any]) -> IllegalRow | None:
        self._check(self._every_row)
        refused = self.device.get(self._refused)
        if not refused.any():
            return None
        row = int(refused.argmax())
        seats = (
            self._records_by_row.seconds if int(self.to_act[row]) else self._records_by_row.firsts
        )
        me = seats.read(slice(row, row + 1))[0]
        return IllegalRow(row, str(refusal(me, self._card_table, int(given[row]))))

    def _step(self) -> StageStep:
        self._play(self._every_row)
        return self._result

    def _house_actions(self, name: str, seat: int | None) -> Array:
        if (name, seat) not in self._choosers:
            who = BOT_NAMES.index(name), NOBODY if seat is None else seat
            launch = self.device.bind(
                kernels.choose_house_action, self._records_by_row, *who, self._house_choices
            )
            self._choosers[name, seat] = launch
        self._choosers[name, seat](self._every_row)
        return self._house_choices.copy()

    def _misfit(self, state: Any) -> str | None:
        from fogline_engines.stage.state import StageState  # a batch loads without pydantic

        if not isinstance(state, StageState):
            return "it is not a state of Stage"
        if state.ruleset.cards.cards != self._ruleset.cards.cards:
            return "it has other cards than this batch"
        if state.ruleset.turn_limit != self._ruleset.turn_limit:
            return f"it needs a batch with turn_limit={state.ruleset.turn_limit}"
        if self._opponent != NOBODY and state.to_act == (1,):
            return "seat 1 is to act, which needs a batch with opponent=None"
        return None

    def _load(self, states: Sequence[Any], rows: NDArray[np.int64]) -> None:
        by_row, on_device = self._records_by_row, self.device.put(rows)
        shared, seats = np.zeros(len(rows), SHARED), np.zeros((SEATS, len(rows)), SEAT)
        for place, state in enumerate(states):
            shared[place : place + 1], seats[:, place] = state.records
        by_row.shared.write(shared, on_device)
        for records, loaded in zip((by_row.firsts, by_row.seconds), seats, strict=True):
            loaded["deck_list"] = records.read(on_device)["deck_list"]  # for the episodes to come
            records.write(loaded, on_device)
        self._show(on_device)

    def _kind(self) -> tuple[Any, ...]:
        return *super()._kind(), *self._options


def _read_opponent(opponent: object) -> int:
    if opponent is None:
        return NOBODY
    for number, name in enumerate(BOT_NAMES):
        if (type(opponent), opponent) in ((str, name), (int, number)):
            return number
    raise BadConfig(f"opponent must be {', '.join(BOT_NAMES)} or None, not {quote(opponent)}")


BATCH = StageBatch
