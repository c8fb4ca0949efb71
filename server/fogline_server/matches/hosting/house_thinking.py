"""House bots' thinking, which happens in a worker. Each bot lives there from move to move."""

import time
from itertools import islice
from typing import NamedTuple

from fogline_engines import HouseBot, Seed, View
from fogline_engines.core.selfplay import WARMED_UP, seat_house_bot, warm_up_once
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.replays.frames import frames
from fogline_server.runtime import freeze_startup_objects

#: By the key of their seat.
_bots: dict[int, HouseBot] = {}


class Forgotten(Exception):
    """The worker that had the bot is gone."""


class Opening(NamedTuple):
    """What a new bot is made from."""

    so_far: Transcript
    seat: int
    name: str
    #: How many of its seat's frames it has missed.
    missed: int
    #: Whether this process may still have to load the game's kernels.
    warm_up: bool


def think(
    key: int, opening: Opening | None, views: list[View], legal: list[int] | None
) -> tuple[object, int]:
    """The action for the last of `views`, and the milliseconds of CPU time that it took."""
    if opening:
        _bots[key] = _caught_up(opening)
    if (bot := _bots.get(key)) is None:
        raise Forgotten
    began = time.thread_time()
    for view in views:
        bot.observe(view)
    action = bot.act(views[-1], legal)
    return action, int(1000 * (time.thread_time() - began))


def forget(key: int) -> None:
    _bots.pop(key, None)


def _caught_up(opening: Opening) -> HouseBot:
    match = opening.so_far.match
    if opening.warm_up and (match.engine, "cpu") not in WARMED_UP:
        warm_up_once(match.engine)
        freeze_startup_objects(collect=False)
    seed = Seed.of(match.seed)
    bot = seat_house_bot(match.engine, opening.name, match.game_config, seed, opening.seat)
    for past in islice(frames(opening.so_far, opening.seat), opening.missed):
        bot.observe(past.view)
    return bot
