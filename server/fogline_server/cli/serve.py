import asyncio
import logging
import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from fogline_server import runtime
from fogline_server.cli.output import fail, failing_on, say, show_log
from fogline_server.cli.uploads.site import WHO_MAY_UPLOAD
from fogline_server.errors import BadInput, CannotStart

if TYPE_CHECKING:
    from fogline_server.api.services import Services
    from fogline_server.settings import Settings

log = logging.getLogger("fogline")


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    runner_slots: Annotated[
        int,
        typer.Option(min=0, max=4096, help="Also run uploaded bots, this many matches at once."),
    ] = 0,
) -> None:
    """Run the server. Its settings are environment variables named FOGLINE_*."""
    runtime.tune_interpreter()

    from fogline_engines.errors import EngineError
    from fogline_engines.kernels.selection import open_device
    from fogline_server import serving
    from fogline_server.offered_games import READINESS, OfferedGames
    from fogline_server.runners.processes.limits import read_limits
    from fogline_server.runners.sandbox_check import check_sandbox
    from fogline_server.store.database import open_database
    from fogline_server.warm_up import games_to_warm_up, import_games
    from fogline_server.workers.pools import Workers

    settings = read_settings()
    show_log(settings.log_format)
    as_json = settings.log_format == "json"  # then no line may be anything else
    try:
        offered = OfferedGames.parse(settings.games)
        if runner_slots:
            read_limits()
            asyncio.run(check_sandbox())
        import_games(offered.names)
        runtime.freeze_startup_objects()
        with (
            Workers.in_processes() as workers,
            serving.listen(host, port) as listener,
            open_database(settings.database, shared=settings.nats_url is not None) as db,
        ):
            open_device(settings.device)  # a missing GPU is no fault of any one game's
            READINESS.expect(db.read_blocking(games_to_warm_up, offered, settings.device))
            announce = partial(_announce, log.info if as_json else say, runner_slots)
            serving.serve(listener, db, settings, announce, runner_slots, workers)
    except (BadInput, CannotStart, EngineError) as error:
        if not as_json:
            fail(error)
        log.error("%s", error)
        raise typer.Exit(1) from None


def read_settings() -> "Settings":
    from pydantic import ValidationError
    from sqlalchemy.exc import ArgumentError

    from fogline_engines.errors import explain
    from fogline_server.settings import Settings

    try:
        settings = Settings()
        _ = settings.database
    except ValidationError as error:
        faults = error.errors()
        fail(explain({**f, "loc": [f"FOGLINE_{n}".upper() for n in f["loc"]]} for f in faults))
    except ArgumentError:
        fail("FOGLINE_DATABASE_URL is not a database URL, such as sqlite:///fogline.db")
    return settings


def compile_games() -> None:
    """Compile the kernels of every game, or of those in FOGLINE_GAMES, ahead of the first start."""
    runtime.tune_collector()

    from fogline_server.offered_games import READINESS, OfferedGames
    from fogline_server.warm_up import compile_kernels

    with failing_on(CannotStart):
        compile_kernels(OfferedGames.parse(named := os.environ.get("FOGLINE_GAMES", "")))
    failed = ", ".join(sorted(READINESS.left_out))
    if failed and named:
        fail(f"FOGLINE_GAMES asks for {failed}, which cannot be compiled")
    say(f"The games are compiled, except for {failed}." if failed else "The games are compiled.")


def _announce(
    tell: Callable[[str], None], runner_slots: int, address: str, services: "Services"
) -> None:
    from fogline_server.submissions import policy

    if services.new_admin_token:
        tell(f"The organizer's token, shown only this once: {services.new_admin_token}")
    if runner_slots:
        who = services.database.read_blocking(policy.current, services.settings).who
        tell(f"{WHO_MAY_UPLOAD[who]} code, which runs here. `fogline uploads --who` changes that.")
    tell(f"Fogline is serving at {address}")
