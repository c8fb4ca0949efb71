"""Changing a tournament's settings."""

from collections.abc import Iterator

import orjson
import sqlalchemy as sa

from fogline_engines import EngineError, get_game
from fogline_server.contests.tournament import hand_ins
from fogline_server.contests.tournament.corrections import entrants
from fogline_server.contests.tournament.enrolment.admission import checked_setup, current_rating
from fogline_server.contests.tournament.model import Entrant, Tournament
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.model import HOUSE
from fogline_server.store import audit

#: No result depends on these, so they may change after the start.
ALWAYS_OPEN = ("name", "matches_at_once", "grace_s")
#: These have done their work by the start.
SPENT_AT_THE_START = ("start", "deadline", "check_in_s", "entry_check", "seeding")
#: What an entry check was played under.
_OF_A_MATCH = {"game", "config", "seats", "clock"}
_MAX_SHOWN_CHARS = 60


def differing(old: TournamentSettings, new: TournamentSettings) -> list[str]:
    return [n for n in TournamentSettings.model_fields if getattr(old, n) != getattr(new, n)]


def in_words(old: TournamentSettings, new: TournamentSettings) -> Iterator[str]:
    """For the organizer alone, since options may be hidden."""
    then, now = (each.model_dump(mode="json") for each in (old, new))
    for name in differing(old, new):
        if name in ("config", "clock"):
            for key in then[name] | now[name]:
                if then[name].get(key) != now[name].get(key):
                    yield _change(f"{name}.{key}", then[name].get(key), now[name].get(key))
        else:
            yield _change(name, then[name], now[name])


def _change(name: str, old: object, new: object) -> str:
    def shown(value: object) -> str:
        text = "unset" if value is None else orjson.dumps(value).decode()
        return text if len(text) <= _MAX_SHOWN_CHARS else f"{text[:_MAX_SHOWN_CHARS]}…"

    return f"{name} changes from {shown(old)} to {shown(new)}."


def change(connection: sa.Connection, tournament: Tournament, new: TournamentSettings) -> None:
    """`new` is resolved."""
    if names := apply(connection, tournament, new):
        audit.record(connection, "changed settings", tournament=tournament.header.id, fields=names)


def apply(connection: sa.Connection, tournament: Tournament, new: TournamentSettings) -> list[str]:
    """It only reads the database. Returns the names of the settings that changed."""
    old = tournament.settings
    names = differing(old, new)
    if tournament.header.status != "scheduled" and not set(names) <= set(ALWAYS_OPEN):
        fixed = new.model_copy(update={name: getattr(old, name) for name in ALWAYS_OPEN})
        rule = f"after the start, only {', '.join(ALWAYS_OPEN)} can change:"
        raise Refusal("conflict", "\n".join([rule, *in_words(old, fixed)]))
    if not names:
        return []
    tournament.settings = new
    for entrant in tournament.entrants:
        if {"game", "config"} & set(names):
            _refit(connection, tournament, entrant)
        if {"game", "deadline"} & set(names):
            hand_ins.thaw(tournament, tournament.entrants[entrant.number])
        if _OF_A_MATCH & set(names) or ("entry_check" in names and new.entry_check == "off"):
            entrants.forget_check(tournament, entrant)
    entrants.check_field(tournament)
    return names


def _refit(connection: sa.Connection, tournament: Tournament, entrant: Entrant) -> None:
    settings = tournament.settings
    try:
        if entrant.kind == "house":
            get_game(settings.game).house_bot(entrant.player.removeprefix(HOUSE))
        setup = checked_setup(settings, entrant.setup)
    except EngineError as error:
        raise Refusal("conflict", f"{entrant.name} would no longer fit: {error}") from None
    rating = current_rating(connection, settings.game, entrant.player)
    tournament.update_entrant(entrant, setup=setup, rating=rating)
