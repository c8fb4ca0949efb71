"""House bots playing each other on a bare state, with no referee or clock."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Action, Config, Game, HouseBot, Standing, State, View
from fogline_engines.core.interfaces import BotKernels, Lockstep
from fogline_engines.core.views import same


def house_seed(seed: Seed) -> Seed:
    """A house bot's draws have a key of their own, so they reveal no other draw."""
    return seed.derive("house bots")


def house_chance(seed: Seed, seat: int) -> Chance:
    return Chance(house_seed(seed), stream=seat)


def seat_house_bot(game: Game[Any], name: str, config: Config, seed: Seed, seat: int) -> HouseBot:
    return game.house_bot(name)(game.public_config(config, seed), seat, house_chance(seed, seat))


def joint_actions(state: State, bots: Sequence[HouseBot]) -> Iterator[dict[int, Action]]:
    """The bots' checked actions for each step. The caller applies them before asking for more."""
    seen: list[View | None] = [None] * len(bots)
    while to_act := state.to_act:
        actions = {}
        for seat, bot in enumerate(bots):
            view = state.view(seat)
            if seat in to_act or not same(view, seen[seat]):
                bot.observe(view)
            seen[seat] = view
            if seat in to_act:
                actions[seat] = state.check(seat, bot.act(view, state.legal(seat)))
        yield actions


def play_out(game: Game[Any], config: Config, seed: Seed, bot_names: Sequence[str]) -> Standing:
    """Play one whole match between the named house bots."""
    state = game.start(config, seed, [None] * len(bot_names))
    bots = [seat_house_bot(game, name, config, seed, seat) for seat, name in enumerate(bot_names)]
    for actions in joint_actions(state, bots):
        state.apply(actions)
    return state.standing()


#: Each game that this process has warmed up whole, with the device.
WARMED_UP: set[tuple[Game[Any], str]] = set()
_TRIED: set[tuple[Game[Any], str, str | None]] = set()


def warm_up_once(game: Game[Any], device: str = "cpu") -> None:
    """Compile what any hosted match and its bots will call, before a clock depends on it."""
    warm_up_for(game, [*game.house_bots, None], device)
    WARMED_UP.add((game, device))


def warm_up_for(game: Game[Any], players: Collection[str | None], device: str = "cpu") -> None:
    """The same, for these house bots alone. None stands for any other bot."""
    for name in house_bots_to_try(game, players):
        if (game, device, name) not in _TRIED:
            _play_a_little(game, name, device)
            _TRIED.add((game, device, name))
    warm_up_other_bots(game, players)


def house_bots_to_try(game: Game[Any], players: Collection[str | None]) -> list[str]:
    """The first is always among them, so that the rules are tried."""
    return [name for place, name in enumerate(game.house_bots) if not place or name in players]


def warm_up_other_bots(game: Game[Any], players: Collection[str | None]) -> None:
    if None in players and isinstance(game, BotKernels) and (game, "cpu", None) not in _TRIED:
        game.warm_up_for_bots()
        _TRIED.add((game, "cpu", None))


def _play_a_little(game: Game[Any], house_bot: str, device: str) -> None:
    config, seed = game.config_model(), Seed.of(0)
    setups = [None] * game.seat_range(config).default
    arena = game.arena(device)
    hosted, alone = arena.start(config, seed, setups), game.start(config, seed, setups)
    bots = [seat_house_bot(game, house_bot, config, seed, seat) for seat in range(len(setups))]
    # Bots may have nothing to think about until a match is under way.
    for _, actions in zip(range(8), joint_actions(hosted, bots), strict=False):
        for fault in arena.apply([(hosted, actions)]).values():
            raise fault
        alone.apply(actions)
    for state in (hosted, alone):
        state.view("public")
        state.view("full")
    if isinstance(hosted, Lockstep):
        hosted.fast_forward(b"[]")
    arena.release(hosted)
