"""From matches to the game's own training arrays."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines import BadConfig, Chance, EngineError, Seed, Standing
from fogline_engines.training.series import batch_type_of
from fogline_engines.training.tensors import Ids, ReplayedInBatches, Tensors
from fogline_server.datasets.moves import SeatFilter, SeatResult, decisions_in, seat_results
from fogline_server.errors import BadInput
from fogline_server.matches.model import Match
from fogline_server.matches.referee.progress import result_of
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.replays.file import BadReplay, check_result, read_unplayed, skim_replay
from fogline_server.matches.replays.frames import at_start

Arrays: TypeAlias = dict[str, NDArray[Any]]
#: Is told a file or a match that is left out, and why.
Skip: TypeAlias = Callable[[str, str], None]

#: Matches that are played again together. A Lux match's arrays are 2 MB.
BATCH = 32


class Replay(NamedTuple):
    name: str
    file: io.BufferedIOBase


class Trajectory(NamedTuple):
    """One seat's decisions in one match."""

    result: SeatResult
    #: Each has a row for each decision, but for `legal`, which has all their ids in a row.
    arrays: Arrays


class _Waiting(NamedTuple):
    name: str
    seats: list[int]
    match: Match
    #: By seat and step.
    actions: NDArray[Any]
    is_own: NDArray[np.bool_]


class Encoding:
    def __init__(
        self, game: str | None, wanted: SeatFilter, options: Mapping[str, Any], skip: Skip
    ) -> None:
        """Without a `game`, all matches must be of one."""
        self.game, self._game_was_named = game, game is not None
        self._wanted, self._options, self._skip = wanted, options, skip
        #: Every player that was met, up to a number that a message can show.
        self.some_players: set[str] = set()

    def trajectories(self, replays: Iterable[Replay]) -> Iterator[Trajectory]:
        """In the order of the replays, and of the seats in each."""
        waiting: list[_Waiting] = []
        for name, file in replays:
            try:
                if skimmed := _skimmed(file):
                    match = skimmed[0]
                else:
                    file.seek(0)
                    match = (transcript := read_unplayed(file)).match
                if not (seats := self._seats_in(match, name)):
                    continue
                joint = _Waiting(name, seats, *skimmed) if skimmed else None
                if waiting and not (joint and len(waiting) < BATCH and _fits(joint, waiting[0])):
                    yield from self._in_a_batch(waiting)
                    waiting = []
                if joint:
                    waiting.append(joint)
                else:
                    yield from self._step_by_step(transcript, seats)
            except (BadReplay, EngineError) as error:
                self._skip(name, str(error))
        if waiting:
            yield from self._in_a_batch(waiting)

    def _seats_in(self, match: Match, name: str) -> list[int]:
        self.game = self.game or match.game
        if match.game != self.game:
            if self._game_was_named:
                return []
            raise BadInput(f"{name} is of {match.game}, and others of {self.game}; add --game")
        if not isinstance(match.engine, Tensors):
            raise BadInput(f"{match.game} has no training arrays; iterate over `decisions` instead")
        try:
            self._checked_options = match.engine.read_encoder_options(self._options)
        except BadConfig as error:
            raise BadInput(str(error)) from None
        if len(self.some_players) < 20:
            self.some_players.update(match.players)
        return self._wanted.choose(match.players, match.result)

    def _step_by_step(self, transcript: Transcript, seats: list[int]) -> list[Trajectory]:
        match, game = transcript.match, transcript.match.engine
        assert isinstance(game, Tensors)
        config, opening, encoders = match.told_config(), at_start(match).state, {}
        results = seat_results(match, config)
        for seat in seats:
            chance = Chance(Seed.of(match.seed).derive("data set"), stream=seat)
            encoders[seat] = game.encoder(config, seat, opening.view(seat), chance, **self._options)
        columns: dict[int, defaultdict[str, list[Any]]] = {s: defaultdict(list) for s in seats}
        for view, legal, action, result in decisions_in(transcript, seats):
            own = columns[result.seat]
            for name, array in _named(encoders[result.seat].observation(view)).items():
                own[name].append(array)
            own["action"].append(encoders[result.seat].learner_action(action))
            if legal is not None:
                own["legal"] += legal
                own["legal_count"].append(len(legal))
        trajectories = []
        for seat, own in columns.items():
            space = encoders[seat].action_space
            types = dict.fromkeys(("legal", "legal_count"), np.int32)
            kind: Any = np.int32 if isinstance(space, Ids) else space.dtype
            types["action"] = kind
            arrays = {name: np.array(rows, types.get(name)) for name, rows in own.items()}
            if arrays:
                trajectories.append(Trajectory(results[seat], arrays))
        return trajectories

    def _in_a_batch(self, waiting: Sequence[_Waiting]) -> Iterator[Trajectory]:
        first = waiting[0].match
        assert isinstance(first.engine, ReplayedInBatches)
        seeds = [Seed.of(each.match.seed) for each in waiting]
        actions = np.stack([each.actions for each in waiting])
        observations, scores, as_given = first.engine.replay_batch(
            first.game_config, seeds, actions, self._checked_options
        )
        score_range = at_start(first).state.standing().score_range
        for row, (name, seats, match, _, is_own) in enumerate(waiting):
            standing = Standing.by_score(scores[row].tolist(), score_range=score_range)
            try:
                check_result(match, result_of(standing, [None] * len(is_own), "played_out"))
            except BadReplay as error:
                self._skip(name, str(error))
                continue
            results = seat_results(match, match.public_config)
            named = _named(observations) | {"action": actions if as_given is None else as_given}
            for seat in (seat for seat in seats if is_own[seat].any()):
                steps = slice(None) if is_own[seat].all() else is_own[seat]
                yield Trajectory(results[seat], {k: a[row, seat][steps] for k, a in named.items()})


def _named(observation: Any) -> Arrays:
    if isinstance(observation, Mapping):
        return {f"observation.{name}": array for name, array in observation.items()}
    return {"observation": observation}


def _fits(one: _Waiting, other: _Waiting) -> bool:
    return one.match.engine is other.match.engine and one.match.config == other.match.config


def _skimmed(file: io.BufferedIOBase) -> tuple[Match, NDArray[Any], NDArray[np.bool_]] | None:
    """By seat and step, its actions and whether the player chose each.

    None unless it is a whole match with nothing odd in it. Stepping then names any fault.
    """
    try:
        match, moves = skim_replay(file)
        if not isinstance(game := match.engine, ReplayedInBatches):
            return None
        steps, count = batch_type_of(match.engine).most_steps, len(match.players)
        movers = np.array([move["seat"] for move in moves]).reshape(steps, count)
        is_own = np.array([move["by"] == "player" for move in moves])
        actions = game.read_stored_actions([move["action"] for move in moves])
        if (np.sort(movers) != np.arange(count)).any():
            return None
    except (TypeError, ValueError, KeyError):  # BadReplay is among them
        return None
    by_seat = (movers.argsort() + count * np.arange(steps)[:, None]).T
    return match, actions[by_seat], is_own[by_seat]
