"""One round of handing out the runners' free slots, to the most urgent work first."""

from functools import partial

from fogline_server.contests.isolation import each_in_turn
from fogline_server.contests.ladder.uploaded import UploadedLadders
from fogline_server.contests.submission_checks import check_submissions
from fogline_server.contests.tournament.scheduler_loop import SchedulerLoop
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, player_address
from fogline_server.matches.lobbies.lobby import Lobby
from fogline_server.matches.lobbies.service import Lobbies
from fogline_server.offered_games import OfferedGames
from fogline_server.runners.dispatch.slots import Slots, Takeovers
from fogline_server.settings import Settings
from fogline_server.store import lobbies
from fogline_server.store.database import Database


class Dispatcher:
    def __init__(self, database: Database, bus: Bus, settings: Settings) -> None:
        self._database, self._bus = database, bus
        self._games = OfferedGames.parse(settings.games)
        self._takeovers = Takeovers(database, bus, settings.runner_timeout_s)
        self._lobbies = Lobbies(database, bus, self._games)
        self._ladders = UploadedLadders(database, bus, settings, self._games)
        self.tournaments = SchedulerLoop(database, bus)

    async def step(self) -> bool:
        """Returns whether more may follow at once. Tournaments go on without any runner too."""
        await self._takeovers.drop_the_dead()
        slots = await self._database.read(Slots)
        steps = (
            partial(self._takeovers.reassign, slots),
            partial(check_submissions, self._database, self._bus, self._games, slots),
            partial(self.tournaments.step_all, slots),
            partial(self._start_lobbies, slots),
            partial(self._ladders.pair, slots),
        )
        try:
            return await each_in_turn(steps)
        finally:
            slots.wake_runners(self._bus)

    async def _start_lobbies(self, slots: Slots) -> None:
        """Each creator has one such match at a time, and its players must be there for it."""
        if not slots.has_room_for_a_friendly:
            return
        served = {each["creator"] for each in slots.held} - {None}

        async def start(document: lobbies.Document) -> None:
            lobby = Lobby.model_validate(document)
            if lobby.creator in served or not slots.has_room_for_a_friendly:
                return
            if lobby.game not in self._games.warm:
                return
            if all([await self._bus.has_subscriber(player_address(p)) for p in lobby.players]):
                served.update({lobby.creator} - {None})
                try:
                    await self._lobbies.start_on_runner(
                        lobby.id, partial(slots.assign, purpose="friendly")
                    )
                except Refusal as refusal:
                    if refusal.code != "rate_limited":  # it waits for its creator's other matches
                        raise

        waiting = await self._database.read(lobbies.awaiting_runner)
        await each_in_turn(partial(start, document) for document in waiting)
