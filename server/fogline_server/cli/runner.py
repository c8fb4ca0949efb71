import os
from contextlib import suppress
from typing import Annotated

import typer

from fogline_client import ClientError
from fogline_client.client import DEFAULT_SERVER
from fogline_server.cli.output import fail, failing_on, say, show_log
from fogline_server.cli.signals import run_until_stopped


def runner(
    server: Annotated[str, typer.Option(metavar="URL")] = DEFAULT_SERVER,
    slots: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=4096,
            envvar="FOGLINE_RUNNER_SLOTS",
            help="Matches at once. Default: the cores.",
        ),
    ] = None,
    cache_mb: Annotated[
        int, typer.Option(min=0, envvar="FOGLINE_CACHE_MB", help="Disk for bots that it has built.")
    ] = 10_000,
    check: Annotated[bool, typer.Option("--check", help="Test the sandbox, and exit.")] = False,
) -> None:
    """Run a server's uploaded bots in sandboxes, with the runner's token in FOGLINE_TOKEN."""
    from fogline_server.runners.daemon.service import run_runner
    from fogline_server.runners.processes.system import usable_cores
    from fogline_server.runners.sandbox_check import check_sandbox

    if check:
        run_until_stopped(check_sandbox())
        say("The sandbox works.")
        return
    if not (token := os.environ.get("FOGLINE_TOKEN", "").strip()):
        fail("set FOGLINE_TOKEN to a runner's token, which `fogline runners add NAME` makes")
    show_log(os.environ.get("FOGLINE_LOG_FORMAT", "text"))
    with failing_on(ClientError), suppress(KeyboardInterrupt):
        run_until_stopped(run_runner(server, token, slots or usable_cores(), cache_mb))
