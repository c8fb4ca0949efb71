"""A tournament as anyone may see it: without setups or hidden options."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from fogline_engines import get_game
from fogline_server.contests.tournament import eligibility, formats, repository
from fogline_server.contests.tournament.formats import knockout, swiss
from fogline_server.contests.tournament.formats.ranking import CRITERIA, POINTS_BY_SCORE
from fogline_server.contests.tournament.model import (
    ACTIVE,
    Cause,
    Correction,
    EntryCheck,
    Failure,
    HandIn,
    Kind,
    Pairing,
    PairingStatus,
    Tournament,
)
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
    baseline: bool
    #: It was entered or admitted late, and joins in as soon as it can play.
    joining: bool
    disqualified: bool
    takes_part: bool


class PublicCorrection(BaseModel):
    action: str
    reason: str
    at: datetime
    #: Whose pairing it was, or who was disqualified.
    entrants: list[str]
    pairing: int | None
    #: The one whose result was struck out.
    match: str | None


class PublicTournament(repository.Summary):
    terms: dict[str, Any]
    rules: str
    #: What the standings are ordered by, the most important first, and what each means.
    ranking: dict[str, str]
    check_in_opens: datetime | None
    #: The same for the first stage, which differs if it has groups or a knockout follows.
    group_ranking: dict[str, str]
    #: 2 once a knockout has followed the first stage. The rounds are those of this stage.
    stage: int
    round: int
    rounds: int | None
    #: Why nobody more can be entered, if so.
    entries_closed: str | None
    #: The oldest first.
    corrections: list[PublicCorrection]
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
    #: 0 against a baseline, and 2 in a knockout that follows a first stage.
    stage: int
    #: Earlier matches whose results were struck out.
    voided: list[str]
    #: Of its latest correction.
    reason: str | None
    superseded: bool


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
    entrants, taking_part = [], {entrant.number for entrant in tournament.taking_part()}
    for entrant in tournament.entrants:
        connected = not entrant.connects or entrant.player in present
        if tournament.header.status == "scheduled":
            problem = eligibility.unready_reason(settings, entrant, present)
        elif entrant.joining and not tournament.header.ended_at:
            problem = eligibility.joining_problem(entrant, present)
        elif entrant.withdrawn or entrant.number not in taking_part:
            problem = eligibility.exclusion_reason(settings, entrant) or "left out"
        elif tournament.header.ended_at:
            problem = None
        else:
            problem = "suspended" if entrant.suspended else None if connected else "not connected"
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
                baseline=entrant.baseline,
                joining=entrant.joining,
                disqualified=bool(entrant.disqualification),
                takes_part=entrant.number in taking_part,
                extension=entrant.extension if reader.organizer or entrant.player in own else None,
                failure=entrant.failure and entrant.failure.shown(to_organizer=reader.organizer),
            )
        )
    stage = 2 if tournament.header.finalists else 1
    pairings = tournament.of_stage(stage)
    last = max((pairing.round for pairing in pairings), default=0)
    by_score = any(each.result and each.result.score_range for each in tournament.pairings)
    criteria = CRITERIA | {"points": POINTS_BY_SCORE} if by_score else CRITERIA
    return PublicTournament(
        **vars(repository.summary(tournament)),
        terms=settings.model_dump(mode="json", exclude={"config"}) | {"config": config},
        rules=formats.rules(tournament),
        ranking={criterion: criteria[criterion] for criterion in settings.ranking},
        check_in_opens=eligibility.check_in_opens(settings),
        group_ranking={criterion: criteria[criterion] for criterion in settings.group_ranking},
        stage=stage,
        round=min((pairing.round for pairing in pairings if pairing.is_open), default=last),
        rounds=_round_count(tournament, stage) or last or settings.rounds,
        entries_closed=formats.why_closed(tournament, baseline=False),
        corrections=sorted(_corrections(tournament), key=lambda correction: correction.at),
        held=[pairing.number for pairing in tournament.pairings if pairing.status == "aborted"],
        entrants=entrants,
    )


def _round_count(tournament: Tournament, stage: int) -> int | None:
    """For the formats that pair one round at a time."""
    settings, seeds = tournament.settings, tournament.header.seeds
    if seeds and stage == settings.knockout_stage:
        return knockout.round_count(len(knockout.seeds(tournament)))
    if seeds and settings.format == "swiss":
        return swiss.round_count(settings.rounds, len(seeds))
    return None


def _corrections(tournament: Tournament) -> Iterator[PublicCorrection]:
    def shown(own: Correction, seats: Sequence[int], pairing: int | None) -> PublicCorrection:
        names = [tournament.entrants[number].name for number in dict.fromkeys(seats)]
        return PublicCorrection(**asdict(own), entrants=names, pairing=pairing)

    for entrant in tournament.entrants:
        if entrant.disqualification:
            yield shown(entrant.disqualification, [entrant.number], None)
    for pairing in tournament.pairings:
        for correction in pairing.corrections:
            yield shown(correction, pairing.seats, pairing.number)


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
        stage=pairing.stage,
        voided=list(pairing.voided),
        reason=pairing.corrections[-1].reason if pairing.corrections else None,
        superseded=pairing.superseded,
    )
