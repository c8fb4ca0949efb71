"""How far a bot is trusted, and who hears of what it does."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fogline_server.runners.faults import Fault
from fogline_server.runners.processes.limits import Limits, read_limits
from fogline_server.runners.processes.output import Sink
from fogline_server.runners.programs.models import key_variables
from fogline_server.runners.programs.spec import has_files, parse_spec
from fogline_server.runners.sandbox_check import check_sandbox


@dataclass(frozen=True)
class RunOptions:
    #: With limits, each match has a process of its own. Without, the bot is the user's own.
    limits: Limits | None = None
    #: Needs limits.
    sandbox: bool = False
    #: What a sandbox must not get a copy of, should it lie in the bot's folder.
    private: Sequence[Path] = ()
    #: The variables that only a language model's bot inherits.
    key_variables: frozenset[str] = frozenset()
    #: What is to be played, if that is known. A language model can play it only if it has text.
    game: str | None = None
    #: Where the user's own bot prints.
    stdout: int = 1
    #: For any other output. By default it goes to the command's log.
    sink: Sink | None = None
    #: A kit is awaited however long it takes, whatever time it is told that it has.
    untimed: bool = False
    #: Set by a runner, which also times the bot. It is told the match's id, and the fault.
    report: Callable[[str, Fault], Awaitable[None]] | None = None


async def options_for_command(
    specs: Sequence[str], game: str | None = None, *, sandbox: bool, stdout: int = 1
) -> RunOptions:
    """For the bots that are named on a command line. Raises NoSandbox."""
    options = RunOptions(key_variables=key_variables(specs), game=game, stdout=stdout)
    if not sandbox:
        return options
    await check_sandbox()
    # A sandbox gets neither a rival's files nor those of the folder that the command runs in.
    private = [Path(), *(parse_spec(text).path for text in specs if has_files(text))]
    return replace(options, limits=read_limits(), sandbox=True, private=private)
