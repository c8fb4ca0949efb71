"""Wires the server's parts together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fogline_server.accounts.directory import Directory
from fogline_server.accounts.identities import Identities
from fogline_server.accounts.people import People
from fogline_server.api.limits import Limits
from fogline_server.api.services import Services
from fogline_server.contests.background import run_contests
from fogline_server.contests.tournament.entry_check import recording_refusals
from fogline_server.contests.tournament.service import Tournaments
from fogline_server.errors import CannotStart
from fogline_server.matches.archive import Archive
from fogline_server.matches.hosting.interface import Hosting
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.hosting.single_server import SingleServerHosting
from fogline_server.matches.lobbies.cleanup import run_cleanup
from fogline_server.matches.lobbies.service import Lobbies
from fogline_server.offered_games import OfferedGames
from fogline_server.runners.dispatch.registry import Registry
from fogline_server.settings import Settings
from fogline_server.store import log as stored_log
from fogline_server.store.database import Database
from fogline_server.submissions import cleanup as submissions_cleanup
from fogline_server.submissions.receiving import Receiver


@asynccontextmanager
async def run_services(database: Database, settings: Settings) -> AsyncIterator[Services]:
    archive = Archive(database)
    log = Log(partial(stored_log.commit, database), database.recently_failed)
    hosting = _hosting(settings, archive, log)
    bus = hosting.bus
    games = OfferedGames.parse(settings.games)
    identities, lobbies = Identities(database, bus, settings), Lobbies(database, bus, games)

    async def background_jobs() -> None:
        await asyncio.gather(
            run_contests(database, bus, settings),
            run_cleanup(database, lobbies, bus),
            submissions_cleanup.run_cleanup(database, settings),
        )

    async with recording_refusals(database, bus), hosting.running(background_jobs):
        yield Services(
            settings=settings,
            games=games,
            database=database,
            limits=Limits(),
            hosting=hosting,
            bus=bus,
            identities=identities,
            people=People(database, bus),
            directory=Directory(database, bus),
            lobbies=lobbies,
            tournaments=Tournaments(database, bus),
            archive=archive,
            runners=Registry(database, bus, settings),
            receiver=Receiver(database, bus, settings),
            new_admin_token=await identities.ensure_admin_token(),
        )


def _hosting(settings: Settings, archive: Archive, log: Log) -> Hosting:
    if settings.nats_url is None:
        return SingleServerHosting(archive, log, settings.device)
    try:
        from fogline_server.cluster.node import Node
    except ImportError:
        raise CannotStart("a cluster needs the extra: pip install '.[cluster]'") from None
    url = settings.nats_url.get_secret_value()
    return Node(url, settings.capacity, archive, log, settings.device)
