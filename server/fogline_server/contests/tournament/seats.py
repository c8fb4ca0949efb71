"""The matches of a tournament: its settings, and each entrant's seat."""

from collections.abc import Sequence

from fogline_server.contests.seating import SeatedPlayer, new_match
from fogline_server.contests.tournament.model import Entrant, Tournament
from fogline_server.matches.model import HOUSE, Match


def seated(tournament: Tournament, entrant: Entrant) -> SeatedPlayer:
    measure = None
    if tournament.has_runner(entrant):
        measure = str(tournament.settings.clock.get("measure", "cpu"))
    submission = entrant.hand_in.number if entrant.hand_in else None
    return SeatedPlayer(
        entrant.player,
        entrant.kind == "person",
        entrant.setup,
        measure,
        submission,
        entrant.is_model,
    )


def check_table(player: SeatedPlayer, size: int) -> list[SeatedPlayer]:
    """The seats of an entry check."""
    return [player, *[SeatedPlayer(HOUSE + "random")] * (size - 1)]


def tournament_match(
    tournament: Tournament, players: Sequence[SeatedPlayer], *, rated: bool
) -> Match:
    settings = tournament.settings
    times = {name: ms for name, ms in settings.clock.items() if name != "measure"}
    match = new_match(settings.game, players, config=settings.config, clock=times, rated=rated)
    has_setup = any(player.setup is not None for player in players)
    if settings.sealed and (has_setup or match.game_config.fixes_hidden_part):
        match.sealed_by = tournament.header.id
    return match
