"""Matches that a determinizer follows."""

from fogline_engines import Chance, Seed, get_game
from fogline_engines.core.selfplay import joint_actions, seat_house_bot
from fogline_engines.core.views import plain, same
from tests.engines.stage.support import starter


def followed(name, seat=0, seed=0, bot="random", setups=None, **options):
    """Each state of a match, the last too, with a determinizer that has seen the seat's views."""
    game, seed = get_game(name), Seed.of(seed)
    config = game.read_config(options)
    seats = game.seat_range(config).default
    state = game.start(config, seed, setups or [None] * seats)
    bots = [seat_house_bot(game, bot, config, seed, each) for each in range(seats)]
    determinizer = game.determinizer(plain(game.public_config(config, seed)), seat)
    for actions in joint_actions(state, bots):
        determinizer.observe(state.view(seat))
        yield state, determinizer
        state.apply(actions)
    determinizer.observe(state.view(seat))
    yield state, determinizer


def fitting_sample(state, determinizer, seed=0):
    sample, seat = determinizer.sample(seed), determinizer.seat
    assert same(sample.view(seat), state.view(seat))
    assert sample.to_act == state.to_act and sample.legal(seat) == state.legal(seat)
    return sample


def house_bot(name, bot, seat=0, seed=0, **options):
    game = get_game(name)
    config = plain(game.public_config(game.read_config(options)))
    return game.house_bot(bot)(config, seat, Chance(Seed.of(seed)))


def hungry():
    """A set whose decks run out every few rounds, and whose lives are recalled."""
    cards = starter()
    for card in cards["cards"][:31]:
        card["blades"] += 6
    cards["cards"][0]["on_play"] = [{"recall_live": 1}, {"draw": 3}]
    for card in cards["cards"][31:]:
        card["needs"]["any"] += 5 * card["score"] + 8
    return cards
