from typing import Annotated

import typer

from fogline_server.cli.output import fail, say
from fogline_server.cli.signals import run_until_stopped


def runner(
    check: Annotated[bool, typer.Option("--check", help="Test the sandbox, and exit.")] = False,
) -> None:
    """Find out whether this machine can run other people's bots in a sandbox."""
    from fogline_server.runners.sandbox_check import check_sandbox

    if not check:
        fail("give --check. To run bots, use `fogline tournament run`, `play`, `duel` or `bot`")
    run_until_stopped(check_sandbox())
    say("The sandbox works.")
