"""The checks that every game must pass. Each raises AssertionError, saying what is wrong.

for check in CHECKS:
    for case in cases(game):
        check(case)
"""

import copy
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import orjson

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Action, Config, Game, State, Viewer
from fogline_engines.core.interfaces import Lockstep
from fogline_engines.core.selfplay import joint_actions, seat_house_bot
from fogline_engines.core.text import Text
from fogline_engines.core.views import plain, same
from fogline_engines.errors import IllegalAction
from fogline_engines.testing.search import check_clones, check_determinizer

LONGEST_GAME = 200_000
#: Costly checks look at every one of the first steps, and then at one step in this many.
STRIDE = 23
#: Of those steps, text is checked at one in this many.
_TEXT_STRIDE = 3
#: What no game takes for an action.
JUNK: tuple[object, ...] = (
    True,
    -1,
    0.5,
    1.0,
    float("nan"),
    2**70,
    "\0",
    b"\xff",
    [[[]]],
    [0.5],
    {"no such field": 1},
)
#: What people type by mistake. Each is refused, or else read as an action that is accepted.
JUNK_TEXTS = (
    "",
    "?",
    "\0",
    "-1",
    "9" * 50,
    "[[[",
    '{"a": 1}',
    "null",
    "move",
    "play it (",
    "x" * 5000,
)


class SecrecyNotTested(UserWarning):
    """The game has hidden state, and no `redraw_hidden` with which to test that it stays so."""


@dataclass(frozen=True)
class Case:
    """One match to be played and checked."""

    game: Game[Any]
    config: Config
    seats: int
    seed: Seed

    @property
    def viewers(self) -> list[Viewer]:
        return [*range(self.seats), "public", "full"]

    @cached_property
    def public_config(self) -> dict[str, Any]:
        return self.game.public_config(self.config, self.seed)

    def start(self) -> State:
        return self.game.start(self.config, self.seed, [None] * self.seats)

    def walk(
        self, bot: str = "random", state: State | None = None
    ) -> Iterator[tuple[State, dict[int, Action]]]:
        """Each state of a match between house bots, with the actions about to be applied to it.

        The match goes on from `state`, if one is given.
        """
        state = self.start() if state is None else state
        bots = [
            seat_house_bot(self.game, bot, self.config, self.seed, seat)
            for seat in range(self.seats)
        ]
        for step, actions in enumerate(joint_actions(state, bots)):
            assert step < LONGEST_GAME, f"a match of {bot} bots does not end"
            yield state, actions
            state.apply(actions)

    def sample(self) -> Iterator[tuple[State, dict[int, Action]]]:
        for step, moment in enumerate(self.walk()):
            if step < STRIDE or step % STRIDE == 0:
                yield moment


def cases(game: Game[Any], seed: int = 0) -> list[Case]:
    """Each of the game's sample configs, at the least, default and most seats that it allows."""
    configs = [game.read_config(data) for data in game.sample_configs]
    return [
        Case(game, config, seats, Seed.of(seed).derive(f"{number}/{seats}"))
        for number, config in enumerate(configs)
        for seats in sorted(set(game.seat_range(config)))
    ]


def check_facts(case: Case) -> None:
    game, config = case.game, case.config
    assert "random" in game.house_bots, "every game has a random house bot"
    assert game.default_house_bot in game.house_bots, "default_house_bot is not a house bot"
    assert game.action_schema(), "the action model has no schema"
    assert game.read_config(config.model_dump(mode="json")) == config, "a config changes in storage"
    assert not config.hidden_fields & game.public_config(config).keys(), "a lobby shows too much"


def check_determinism(case: Case) -> None:
    """The stored actions give the same match again, alone and as one of several in an arena."""
    setups = [None] * case.seats
    arena = case.game.arena()
    neighbour = arena.start(case.config, case.seed.derive("neighbour"), setups)
    hosted, alone = arena.start(case.config, case.seed, setups), case.start()
    for state, actions in case.walk():
        _assert_same_views(case, state, alone, hosted)
        stored = {seat: alone.check(seat, plain(action)) for seat, action in actions.items()}
        assert same(stored, actions), "an action changes in storage"
        alone.apply(stored)
        steps = [(hosted, stored)]
        if neighbour.to_act:
            steps.insert(0, (neighbour, _default_actions(neighbour)))
        assert not arena.apply(steps), "the arena reports a fault"
    _assert_same_views(case, state, alone, hosted)
    assert state.standing() == alone.standing() == hosted.standing(), "results differ"


def check_views_are_snapshots(case: Case) -> None:
    earlier: list[tuple[Any, Any]] = []
    for state, _ in case.sample():
        assert all(same(view, kept) for view, kept in earlier), "a step changed an earlier view"
        views = [state.view(viewer) for viewer in case.viewers]
        sent = orjson.loads(orjson.dumps(views, option=orjson.OPT_SERIALIZE_NUMPY))
        assert sent == plain(views), "a view changes on its way through JSON"
        earlier = [(view, copy.deepcopy(view)) for view in views]


def check_legal_moves_agree_with_validation(case: Case) -> None:
    chance = Chance(case.seed.derive("probes"))
    for state, actions in case.sample():
        before = state.view("full")
        for seat in actions:
            for junk in JUNK:
                assert _refusal(state, seat, junk), f"{junk!r} is accepted as an action"
            legal = state.legal(seat)
            if legal is None:
                continue
            assert list(legal) == sorted(set(legal)), "legal ids must ascend without repeats"
            for action_id in _probe_ids(state, seat, chance):
                refusal = _refusal(state, seat, action_id)
                assert (refusal is None) == (action_id in legal), f"id {action_id}: {refusal}"
        assert same(before, state.view("full")), "checking an action changed the state"


def check_default_action_is_legal(case: Case) -> None:
    for state, actions in case.walk():
        for seat in actions:
            default = state.default_action(seat)
            assert _refusal(state, seat, default) is None, "the default action is refused"
            assert same(state.check(seat, default), default), "the default is not in stored form"


def check_games_end(case: Case) -> None:
    """Matches end, with every house bot and with only default actions, in a coherent result."""
    ended = [list(case.walk(bot))[-1][0] for bot in case.game.house_bots]
    unattended = case.start()
    for _ in range(LONGEST_GAME):
        if not unattended.to_act:
            break
        unattended.apply(_default_actions(unattended))
    for state in (*ended, unattended):
        assert state.to_act == (), "a match of default actions does not end"
        standing = state.standing()
        assert len(standing.ranks) == len(standing.scores) == len(standing.sides) == case.seats
        assert min(standing.ranks) == 1, "nobody ranks first"
        ranked_sides = set(zip(standing.sides, standing.ranks, strict=True))
        assert len(ranked_sides) == len(set(standing.sides)), "allies must share a rank"
        assert standing.score_range == case.start().standing().score_range, "score_range changes"
        if standing.score_range:
            low, high = standing.score_range
            assert low < high, "score_range must be (lowest, highest)"
            assert low <= min(standing.scores) <= max(standing.scores) <= high, (
                "a score lies outside score_range"
            )


def check_hidden_state_stays_hidden(case: Case) -> None:
    """Redrawing what a seat cannot see changes nothing that the seat, or the public, is told.

    Without `redraw_hidden` it warns with SecrecyNotTested.
    """
    chance = Chance(case.seed.derive("redraws"))
    redrew_something = False
    for number, (state, actions) in enumerate(case.sample()):
        seat = chance.below(case.seats)
        before = state.view("full")
        try:
            other = state.redraw_hidden(seat, chance)
        except NotImplementedError as cause:
            if case.game.has_hidden_state:
                why = str(cause) or "its state has no redraw_hidden"
                warning = SecrecyNotTested(f"secrecy was not tested for {case.game.name}: {why}")
                warnings.warn(warning, stacklevel=2)
            return
        assert same(before, state.view("full")), "redrawing changed the original"
        redrew_something |= not same(before, other.view("full"))
        assert same(state.view(seat), other.view(seat)), f"seat {seat}'s view leaks"
        assert same(state.view("public"), other.view("public")), "the public view leaks"
        assert (seat in state.to_act) == (seat in other.to_act), "the turn order leaks"
        if number % _TEXT_STRIDE == 0:
            assert _texts(case, state, seat) == _texts(case, other, seat), "the text leaks"
        if seat not in actions:
            continue
        assert same(state.legal(seat), other.legal(seat)), "the legal moves leak"
        assert same(state.default_action(seat), other.default_action(seat)), "the default leaks"
        for probe in (plain(actions[seat]), *JUNK, *_probe_ids(state, seat, chance)):
            refusal = _refusal(state, seat, probe)
            assert refusal == _refusal(other, seat, probe), f"the refusal of {probe!r} leaks"
            assert refusal or same(state.check(seat, probe), other.check(seat, probe))
    assert redrew_something == case.game.has_hidden_state, "redraw_hidden redraws nothing"


def check_records_can_be_stored(case: Case) -> None:
    """Actions are JSON data, and scores are finite at every step, since a forfeit can end any."""
    for state, actions in case.walk():
        for action in (*actions.values(), *_default_actions(state).values()):
            assert _survives_json(action), f"the action {action!r} is not JSON data"
        _assert_finite_scores(state)
    _assert_finite_scores(state)


def check_fast_forward(case: Case) -> None:
    """Holds for any game whose states are not `Lockstep`."""
    skipping, earlier, played = case.start(), None, []
    if not isinstance(skipping, Lockstep):
        return
    for state, actions in case.walk():
        assert len(actions) == case.seats, "a seat sits out a step of a Lockstep state"
        assert not same(earlier, state.view("public")), "the public misses a step"
        earlier = state.view("public")
        played += [plain(actions[seat]) for seat in range(case.seats)]
    skipping.fast_forward(orjson.dumps(played[: -case.seats]))
    skipping.apply(actions)
    _assert_same_views(case, state, skipping)


def check_text(case: Case) -> None:
    """Labels differ and read back, and arrays read as lists. Holds for a game without `Text`."""
    game, config = case.game, case.public_config
    if not isinstance(game, Text):
        return
    assert game.rules_text(config).strip(), "the rules are empty"
    assert game.rules_text(game.public_config(case.config)).strip(), "a lobby's rules are empty"
    chance = Chance(case.seed.derive("labels"))
    for number, (state, actions) in enumerate(islice(case.sample(), 0, None, _TEXT_STRIDE)):
        _assert_view_texts(case, game, state)
        for seat in islice(actions, 4):
            turn = config, seat, plain(state.view(seat))
            legal = None if (ids := state.legal(seat)) is None else list(map(int, ids))
            assert game.action_help(*turn, legal).strip(), "the help is empty"
            probes = [plain(actions[seat]), plain(state.default_action(seat))]
            if legal:
                labels = game.action_labels(*turn, legal)
                assert len(set(labels)) == len(legal), "two legal actions share a label"
                probes.append(legal[at := chance.below(len(legal))])
                assert labels[at] == game.action_label(*turn, legal[at]), "action_labels disagrees"
            for action in probes:
                label = game.action_label(*turn, action)
                assert label.strip() and len(label.splitlines()) == 1, f"{label!r} is not one line"
                try:
                    read = state.check(seat, game.read_action(*turn, legal, label))
                except IllegalAction as refusal:
                    raise AssertionError(f"the label {label!r} is refused: {refusal}") from None
                assert same(read, state.check(seat, action)), f"{label!r} reads as another action"
            for junk in JUNK_TEXTS if number == 1 else ():
                with suppress(IllegalAction):
                    read = game.read_action(*turn, legal, junk)
                    assert not _refusal(state, seat, read), f"{junk[:20]!r} reads as illegal"
    _assert_view_texts(case, game, state)  # the match is over by now


CHECKS: tuple[Callable[[Case], None], ...] = (
    check_facts,
    check_determinism,
    check_views_are_snapshots,
    check_legal_moves_agree_with_validation,
    check_default_action_is_legal,
    check_games_end,
    check_hidden_state_stays_hidden,
    check_records_can_be_stored,
    check_fast_forward,
    check_clones,
    check_determinizer,
    check_text,
)


def _assert_same_views(case: Case, state: State, *others: State) -> None:
    for viewer in case.viewers:
        view = state.view(viewer)
        assert all(same(view, other.view(viewer)) for other in others), f"{viewer}'s views differ"


def _assert_view_texts(case: Case, game: Text, state: State) -> None:
    for viewer in (*case.viewers[: min(case.seats, 4)], "public", "full"):
        view = state.view(viewer)
        text = game.view_text(case.public_config, viewer, view)
        assert isinstance(text, str), f"{viewer}'s view has no text"
        assert text == game.view_text(case.public_config, viewer, plain(view)), (
            f"{viewer}'s view reads differently once it has been through JSON"
        )


def _texts(case: Case, state: State, seat: int) -> list[str]:
    """All that a seat and the public can be told in words."""
    game, config = case.game, case.public_config
    if not isinstance(game, Text):
        return []
    texts = [game.view_text(config, "public", state.view("public"))]
    texts.append(game.view_text(config, seat, view := state.view(seat)))
    if seat in state.to_act:
        texts.append(game.action_help(config, seat, view, legal := state.legal(seat)))
        texts += [] if legal is None else game.action_labels(config, seat, view, legal)
    return texts


def _survives_json(value: object) -> bool:
    try:
        written = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    except TypeError:
        return False
    return bool(orjson.loads(written) == plain(value))


def _assert_finite_scores(state: State) -> None:
    scores = state.standing().scores
    assert all(map(math.isfinite, scores)), f"the scores {scores} are not all finite"


def _default_actions(state: State) -> dict[int, Action]:
    return {seat: state.default_action(seat) for seat in state.to_act}


def _refusal(state: State, seat: int, action: object) -> str | None:
    try:
        state.check(seat, action)
    except IllegalAction as refusal:
        return str(refusal)
    return None


def _probe_ids(state: State, seat: int, chance: Chance) -> list[int]:
    """Some legal ids, their neighbours, and ids from all over the range."""
    legal = state.legal(seat)
    if legal is None:
        return []
    near = [int(chance.choice(legal)) + offset for _ in range(8) for offset in (-1, 0, 1)]
    return near + [chance.below(2 * int(legal[-1]) + 64) for _ in range(16)]
