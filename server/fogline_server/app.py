"""Wires the server's parts together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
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
from fogline_server.maintenance.service import Maintenance
from fogline_server.matches.archive import Archive
from fogline_server.matches.hosting.interface import Hosting
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.hosting.single_server import SingleServerHosting
from fogline_server.matches.lobbies.cleanup import run_cleanup
from fogline_server.matches.lobbies.service import Lobbies
from fogline_server.matches.packing import run_packing
from fogline_server.matches.seals import Opener
from fogline_server.notes import keeper
from fogline_server.offered_games import OfferedGames
from fogline_server.runners.dispatch.registry import Registry
from fogline_server.settings import Settings
from fogline_server.store import log as stored_log
from fogline_server.store.database import Database
from fogline_server.submissions import cleanup as submissions_cleanup
from fogline_server.submissions.receiving import Receiver
from fogline_server.warm_up import warm_up_games
from fogline_server.workers.pools import Workers
from fogline_server.workers.supervision import Job, supervise_all, supervising


@asynccontextmanager
async def run_services(
    database: Database, settings: Settings, workers: Workers | None = None
) -> AsyncIterator[Services]:
    with nullcontext(workers) if workers else Workers.on_threads() as workers:
        async with _services(database, settings, workers) as services:
            yield services


@asynccontextmanager
async def _services(
    database: Database, settings: Settings, workers: Workers
) -> AsyncIterator[Services]:
    archive = Archive(database, workers)
    log = Log(partial(stored_log.commit, database), database.recently_failed)
    hosting = _hosting(settings, archive, log)
    bus = hosting.bus
    games = OfferedGames.parse(settings.games)
    identities, lobbies = Identities(database, bus, settings), Lobbies(database, bus, games)
    maintenance, notes = Maintenance(database, bus, lobbies), keeper.Keeper(database)

    site_jobs: dict[str, Job] = {
        "the contests": partial(run_contests, database, bus, settings),
        "the cleanup of lobbies": partial(run_cleanup, database, lobbies, bus),
        "the cleanup of logs": partial(submissions_cleanup.run_cleanup, database, settings),
        "the cleanup of notes": partial(keeper.run_cleanup, database, settings.log_days),
        "the opening of sealed matches": Opener(database).run,
        "the packing of logs": partial(run_packing, database),
        "the deletions": maintenance.run,
    }
    warming = {"the warm-up": partial(warm_up_games, workers, settings.device)}
    async with (
        notes.running(),
        supervising({**warming}),
        recording_refusals(database, bus),
        hosting.running(partial(supervise_all, site_jobs)),
    ):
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
            notes=notes,
            workers=workers,
            runners=Registry(database, bus, settings),
            receiver=Receiver(database, bus, settings),
            maintenance=maintenance,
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
    return Node(url, settings.capacity, settings.nats_replicas, archive, log, settings.device)
