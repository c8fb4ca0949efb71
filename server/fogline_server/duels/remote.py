"""A duel on a server. The bots run here, under names that are registered for this duel alone."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any, Self

import orjson
from websockets import WebSocketException

from fogline_client import Client, ClientError, Match, Player, Resign
from fogline_client.driver import is_model_program
from fogline_client.network.outages import persist
from fogline_server.duels.venues import (
    Advance,
    Job,
    Played,
    Spectator,
    Venue,
    health_of,
    spectator_for,
    usage_of,
)
from fogline_server.matches.hosting.local import Participant
from fogline_server.matches.lobbies.lobby import Proposal, model_clock
from fogline_server.matches.model import Result
from fogline_server.matches.series.members import member_id
from fogline_server.notes.notebook import Notebook

#: For the end of a match in which only house bots play.
POLL_INTERVAL_S = 0.1


class RemoteVenue(Venue):
    """Use it in `async with`. `token` and `invite` are for a server that not everyone may join."""

    def __init__(self, url: str, token: str | None, invite: str | None, jobs: int) -> None:
        self.jobs = jobs
        self._single_matches, self._series = asyncio.Semaphore(jobs), asyncio.Semaphore(1)
        self._url, self._token, self._invite = url, token, invite
        self._name_prefix = f"duel-{secrets.token_hex(4)}"
        self._cleanup = AsyncExitStack()
        self._players: dict[str, tuple[Client, Player]] = {}
        #: By match. The notes stay here, since nobody can sign in as these bots afterwards.
        self._notebooks: defaultdict[str, Notebook] = defaultdict(Notebook)
        #: By match, why a language model could not be asked in it.
        self._outages: dict[str, str] = {}
        self._registering = asyncio.Lock()

    async def __aenter__(self) -> Self:
        try:
            self._lobby_creator = await self._register(self._name_prefix)
        except BaseException:
            await self._cleanup.aclose()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._cleanup.aclose()

    async def play(self, job: Job, advance: Advance) -> Played:
        async with self._series if job.proposal.games else self._single_matches:
            return await self._play(job.proposal, job.participants, spectator_for(job, advance))

    async def _play(
        self, proposal: Proposal, participants: Sequence[Participant], spectator: Spectator | None
    ) -> Played:
        own = {seat: await self._player(p) for seat, p in enumerate(participants) if p.factory}
        if any(is_model_program(bot) for _, bot in participants):  # a lobby has one clock for all
            proposal = proposal.model_copy(update={"clock": model_clock(proposal.clock)})
        match = await self._start_match(proposal, participants, own)
        following = asyncio.create_task(self._follow(match, spectator)) if spectator else None
        try:
            await asyncio.gather(*(player.play_match(match) for _, player in own.values()))
            while not (result := (await persist(self._lobby_creator.match, match))["result"]):  # noqa: ASYNC110
                await asyncio.sleep(POLL_INTERVAL_S)
        finally:
            if following:
                following.cancel()

        async def replay(number: int | None) -> bytes:
            wanted = match if number is None else member_id(match, number)
            return await persist(self._lobby_creator.replay, wanted)

        notebook = self._notebooks.pop(match, Notebook())
        return Played(
            match,
            Result.model_validate(result),
            replay,
            notebook.of_match,
            health_of(participants),
            usage_of(participants, match),
            self._outages.pop(match, None),
        )

    async def _give_up(self, name: str, match: Match, cause: str) -> None:
        """Only its organizer can abort a match on a server. The duel does not count this one."""
        self._outages[match.id] = f"{name} cannot be asked: {cause}"
        raise Resign("its model cannot be asked")

    async def _start_match(
        self,
        proposal: Proposal,
        participants: Sequence[Participant],
        own: dict[int, tuple[Client, Player]],
    ) -> str:
        options: dict[str, Any] = proposal.model_dump(mode="json", exclude_unset=True) | {
            "seats": [own[n][1].name if n in own else p.name for n, p in enumerate(participants)],
            "setups": [None if n in own else setup for n, setup in enumerate(proposal.setups)],
        }
        lobby = await persist(partial(self._lobby_creator.create_lobby, **options))
        for seat, (client, _) in own.items():
            lobby = await persist(client.join_lobby, lobby["id"], seat, proposal.setups[seat])
        return str(lobby["match"])

    async def _player(self, participant: Participant) -> tuple[Client, Player]:
        assert participant.factory is not None
        async with self._registering:
            if participant.name not in self._players:
                client = await self._register(f"{self._name_prefix}-{len(self._players) + 1}")
                player = await self._cleanup.enter_async_context(
                    Player(
                        client,
                        participant.factory,
                        notes=lambda match, notes: self._notebooks[match.id].keep(match, notes),
                        on_outage=partial(self._give_up, participant.name),
                    )
                )
                self._players[participant.name] = client, player
        return self._players[participant.name]

    async def _register(self, name: str) -> Client:
        client = await self._cleanup.enter_async_context(Client(self._url, self._token))
        await client.register(name, self._invite)

        async def revoke() -> None:
            with suppress(ClientError):
                await client.request("DELETE", f"/bots/{name}/token")

        self._cleanup.push_async_callback(revoke)
        return client

    async def _follow(self, series: str, spectator: Spectator) -> None:
        """Only the progress bar depends on this, so a lost connection is ignored."""
        with suppress(OSError, WebSocketException, ClientError):
            async with self._lobby_creator.open_socket(max_size=None) as socket:
                await socket.send(orjson.dumps({"type": "watch", "match": series}), text=True)
                async for frame in socket:
                    spectator(orjson.loads(frame))
