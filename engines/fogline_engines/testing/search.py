"""The conformance checks of what bots that search rely on: clones and determinizers."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import State
from fogline_engines.core.search import Determinizable, Determinizer
from fogline_engines.core.views import plain, same
from fogline_engines.errors import EngineError

if TYPE_CHECKING:
    from fogline_engines.testing.conformance import Case

#: How many steps a clone is followed for.
_CLONE_STEPS = 4


def check_clones(case: "Case") -> None:
    """A clone goes on as its original would, and apart from it, also if that is in an arena."""
    arena = case.game.arena()
    hosted = arena.start(case.config, case.seed, [None] * case.seats)
    clones: list[State] = []
    for step, (state, actions) in enumerate(case.walk()):
        if step % _CLONE_STEPS == 0:
            clones = [state.clone(), hosted.clone()] if _is_checked(step // _CLONE_STEPS) else []
        before = _told(case, state) if clones else None
        for clone in clones:
            assert same(before, _told(case, clone)), "a clone differs from its original"
            clone.apply(actions)
            assert same(before, _told(case, state)), "a clone's step changed its original"
            assert same(before, _told(case, hosted)), "a clone's step changed its original"
        assert not arena.apply([(hosted, actions)]), "the arena reports a fault"
    last = hosted.clone()
    arena.release(hosted)
    arena.start(case.config, case.seed.derive("successor"), [None] * case.seats)
    assert same(_told(case, state), _told(case, last)), "a clone does not outlive its original"
    assert state.standing() == last.standing(), "a clone's result differs"


def check_determinizer(case: "Case") -> None:
    """Samples fit one seat's views, vary, and can be played. Holds for a game without any."""
    if not isinstance(case.game, Determinizable):
        return
    chance = Chance(case.seed.derive("samples"))
    seat = chance.below(case.seats)
    config = plain(case.game.public_config(case.config, case.seed))
    determinizer = case.game.determinizer(config, seat)
    assert _is_refused(determinizer.sample, 0), "it samples before it has observed"
    varies, guesses, seen, samples = False, False, None, []
    for step, (state, _) in enumerate(case.walk()):
        if not same(view := state.view(seat), seen):
            determinizer.observe(plain(view))
        seen = view
        if _is_checked(step):
            samples.append(_checked_sample(determinizer, state, seat, step))
            full = samples[-1].view("full")
            guesses |= not same(full, state.view("full"))
            varies |= not same(full, determinizer.sample(chance.seed()).view("full"))
    determinizer.observe(state.view(seat))
    _checked_sample(determinizer, state, seat, 0)
    assert varies or not guesses, "every seed gives the same sample"
    if not same(view := state.view((seat + 1) % case.seats), state.view(seat)):
        assert _is_refused(determinizer.observe, view), "it takes another seat's view"
    for _ in case.walk(state=chance.choice(samples)):
        pass


def _checked_sample(determinizer: Determinizer, state: State, seat: int, seed: int) -> State:
    sample = determinizer.sample(seed)
    assert same(state.view(seat), sample.view(seat)), f"a sample changes seat {seat}'s view"
    assert same(state.view("public"), sample.view("public")), "a sample changes the public view"
    assert bool(state.to_act) == bool(sample.to_act), "only one of a state and its sample is over"
    assert (seat in state.to_act) == (seat in sample.to_act), "a sample changes whose turn it is"
    if seat in state.to_act:
        assert same(state.legal(seat), sample.legal(seat)), "a sample changes the legal moves"
    full, again = sample.view("full"), determinizer.sample(seed)
    assert same(full, again.view("full")), "one seed gives two samples"
    if again.to_act:
        again.apply({actor: again.default_action(actor) for actor in again.to_act})
        assert same(full, sample.view("full")), "a step in one sample changed another"
    return sample


def _is_checked(step: int) -> bool:
    """Every step at first, and then ever fewer: 0 to 4, 6, 8, 12, 16, 24 and so on."""
    return step == 0 or step // (step & -step) <= 3


def _told(case: "Case", state: State) -> dict[Any, Any]:
    views: dict[Any, Any] = {viewer: state.view(viewer) for viewer in (0, case.seats - 1, "full")}
    return views | {"legal": {seat: state.legal(seat) for seat in state.to_act}}


def _is_refused(method: Callable[[Any], object], argument: object) -> bool:
    try:
        method(argument)
    except EngineError:
        return True
    return False
