"""A tournament as anyone may see it: without setups or hidden options."""

from collections.abc import Container
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from fogline_engines import get_game
from fogline_server.contests.tournament import eligibility, formats, repository
from fogline_server.contests.tournament.formats.swiss import round_count
from fogline_server.contests.tournament.model import (
    ACTIVE,
    Cause,
    EntryCheck,
    Failure,
    HandIn,
    Kind,
    Pairing,
    PairingStatus,
    Tournament,
)
from fogline_server.contests.tournament.results.standings import CRITERIA
from fogline_server.matches.model import Caller, brief_config
from fogline_server.matches.verdicts import Verdict

_SEALED_MESSAGE = "Until the tournament ends, only the bot and the organizer are told why."


class PublicEntrant(BaseModel):
    name: str
    player: str
    kind: Kind
    connected: bool
    checked_in: bool
    check: EntryCheck | None
    has_setup: bool
    withdrawn: bool
    #: None before the start, and for one who was left out.
    seed: int | None
    #: What keeps it from playing, or what kept it out.
    problem: str | None
    #: Of a local bot, as it was built or loaded, or in its entry check.
    failure: Failure | None
    #: Of an uploaded bot.
    hand_in: HandIn | None
    #: Only the organizer and the entrant's authors are told.
    extension: datetime | None


class PublicTournament(repository.Summary):
    terms: dict[str, Any]
    rules: str
    #: What the standings are ordered by, the most important first, and what each means.
    ranking: dict[str, str]
    check_in_opens: datetime | None
    round: int
    rounds: int | None
    #: The pairings that were aborted too often, and wait for the organizer.
    held: list[int]
    entrants: list[PublicEntrant]


class PublicPairing(BaseModel):
    number: int
    round: int
    table: int
    leg: int
    seats: list[str]
    status: PairingStatus
    match: str | None
    points: list[float] | None
    scores: list[float] | None
    sides: list[int] | None
    causes: list[Cause | None]
    #: Of the local and uploaded bots that failed in it, by seat. Empty if none did.
    verdicts: list[Verdict | None]
    versions: list[str]
    aborted: list[str]


def public_tournament(
    tournament: Tournament,
    present: Container[str],
    reader: Caller,
    own: Container[str] = (),
    *,
    full_config: bool = False,
) -> PublicTournament:
    """`own` are the players that the reader may act for. `full_config` adds the large public
    options, such as the cards that a deck is made of."""
    settings, game = tournament.settings, get_game(tournament.settings.game)
    options = game.read_config(settings.config)
    public = game.public_config(options)
    config = public if full_config else brief_config(public)
    sealed = settings.sealed and tournament.header.status in ACTIVE and not reader.organizer
    seeds = {number: seed for seed, number in enumerate(tournament.header.seeds, 1)}
    entrants = []
    for entrant in tournament.entrants:
        connected = not entrant.connects or entrant.player in present
        if tournament.header.status == "scheduled":
            problem = eligibility.unready_reason(settings, entrant, present)
        elif entrant.withdrawn or entrant.number not in seeds:
            problem = eligibility.exclusion_reason(settings, entrant) or "left out"
        else:
            problem = None if connected or tournament.header.ended_at else "not connected"
        check, has_secrets = entrant.check, entrant.setup is not None or options.fixes_hidden_part
        # A verdict quotes the game's refusal, which may speak of a card or a hidden unit.
        withheld = sealed and has_secrets and reader.player != entrant.player
        if withheld and check and check.status == "failed":
            check = replace(check, message=_SEALED_MESSAGE)
        entrants.append(
            PublicEntrant(
                name=entrant.name,
                player=entrant.player,
                kind=entrant.kind,
                connected=connected,
                checked_in=entrant.checked_in,
                check=check,
                has_setup=entrant.setup is not None,
                withdrawn=entrant.withdrawn,
                seed=seeds.get(entrant.number),
                problem=problem,
                hand_in=entrant.hand_in,
                extension=entrant.extension if reader.organizer or entrant.player in own else None,
                failure=entrant.failure and entrant.failure.shown(to_organizer=reader.organizer),
            )
        )
    last = max((pairing.round for pairing in tournament.pairings), default=0)
    by_size = settings.format in ("swiss", "knockout") and seeds
    return PublicTournament(
        **vars(repository.summary(tournament)),
        terms=settings.model_dump(mode="json", exclude={"config"}) | {"config": config},
        rules=formats.rules(tournament),
        ranking={criterion: CRITERIA[criterion] for criterion in settings.ranking},
        check_in_opens=eligibility.check_in_opens(settings),
        round=min(
            (pairing.round for pairing in tournament.pairings if pairing.is_open), default=last
        ),
        rounds=round_count(settings.rounds, len(seeds)) if by_size else last or settings.rounds,
        held=[pairing.number for pairing in tournament.pairings if pairing.status == "aborted"],
        entrants=entrants,
    )


def public_pairing(tournament: Tournament, pairing: Pairing) -> PublicPairing:
    return PublicPairing(
        number=pairing.number,
        round=pairing.round,
        table=pairing.table,
        leg=pairing.leg,
        seats=[tournament.entrants[number].name for number in pairing.seats],
        status=pairing.status,
        match=pairing.match,
        points=pairing.points,
        scores=pairing.scores if pairing.result else None,
        sides=pairing.result.sides if pairing.result else None,
        causes=pairing.causes,
        verdicts=[failure and failure.verdict for failure in pairing.failures],
        versions=list(pairing.versions),
        aborted=list(pairing.aborted),
    )
