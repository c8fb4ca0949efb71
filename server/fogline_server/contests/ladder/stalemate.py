"""Why nobody on a ladder gets a match, for its page and for the bots that wait."""

import sqlalchemy as sa

from fogline_engines import get_game
from fogline_server.contests.ladder.grouping import stalemate
from fogline_server.offered_games import why_unranked
from fogline_server.store import players
from fogline_server.store.contests import seeks
from fogline_server.store.submissions import uploaded_bots


def stalemate_on(connection: sa.Connection, game: str) -> str | None:
    if reason := why_unranked(game):
        return reason
    names = {*seeks.seeking(connection, game), *uploaded_bots.on_ladder(connection, game)}
    if len(names) < 2:
        return None
    engine, behind = get_game(game), players.behind(connection, names)
    return stalemate(behind.values(), engine.seat_range(engine.config_model()))
