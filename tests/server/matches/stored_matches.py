"""Matches of house bots, written straight into a stopped server's database."""

import asyncio
from itertools import cycle, islice

from fogline_engines import Seed, get_game
from fogline_engines.core.selfplay import joint_actions, seat_house_bot
from fogline_server.contests.seating import SeatedPlayer, new_match
from fogline_server.matches.archive import Archive
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.referee.progress import result_of
from fogline_server.matches.referee.records import Move, Transcript
from fogline_server.settings import Settings
from fogline_server.store.database import open_database


def played(game, bot, steps=None, seed=None, **config):
    """A match that has ended or, given `steps`, has come that far."""
    engine = get_game(game)
    seats = engine.seat_range(engine.read_config(config)).default
    players = [SeatedPlayer(f"bot-{seat}") for seat in range(seats)]
    match = new_match(game, players, config=config, seed=seed)
    state, seed, kind = match.start_in(engine), Seed.of(match.seed), kind_of(match)
    bots = [seat_house_bot(engine, bot, match.game_config, seed, seat) for seat in range(seats)]
    moves = []
    for actions in islice(joint_actions(state, bots), steps):
        for seat, action in actions.items():
            moves.append(Move(seat, action, len(moves) % 7, sent=kind.checksum(action)))
        state.apply(actions)
    if not state.to_act:
        match.result = result_of(state.standing(), [None] * seats, "played_out")
        match.ended_at = match.created_at
    return Transcript(match, moves)


def store(server, transcripts, count):
    """Copies of them in turn. Returns their ids."""
    ids = [f"m{number:011}" for number in range(count)]

    async def add(archive):
        for match_id, (match, records) in zip(ids, cycle(transcripts)):
            await archive.add(Transcript(match.model_copy(update={"id": match_id}), records))

    with open_database(Settings(data_dir=server.folder / "data").database) as database:
        asyncio.run(add(Archive(database)))
    return ids
