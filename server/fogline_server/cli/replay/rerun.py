"""`fogline replay rerun`."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

from fogline_server.cli.options import BOT_HELP, Sandbox
from fogline_server.cli.output import fail, failing_on, say, show_log
from fogline_server.cli.replay.argument import File, read
from fogline_server.cli.signals import run_until_stopped
from fogline_server.text import printable

if TYPE_CHECKING:
    from fogline_client.driver import Driver
    from fogline_server.matches.model import Match
    from fogline_server.runners.revisiting.rerun import Difference, Rerun

_TURNS_SHOWN, _PARTS_SHOWN, _ACTION_WIDTH = 10, 4, 120


def rerun(
    file: File,
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    seat: Annotated[
        int | None, typer.Option(min=0, help="Default: the one seat that has the bot's name.")
    ] = None,
    break_at: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="TURN", help="Stop in the debugger at this turn of the seat's."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", dir_okay=False, help="Copy the replay here, with the new notes."
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 3 if any turn differs.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    sandbox: Sandbox = False,
) -> None:
    """Hand a bot a seat's views again, with no clock, and show where it now acts differently."""
    from fogline_engines import EngineError, Seed
    from fogline_server.notes.file import save_notes
    from fogline_server.notes.notebook import Notebook
    from fogline_server.runners.bots import open_bot
    from fogline_server.runners.house import house_bot
    from fogline_server.runners.options import options_for_command
    from fogline_server.runners.programs.spec import HOUSE, has_files
    from fogline_server.runners.revisiting.rerun import Rerun, turn_count

    transcript, notebook = read(file), Notebook()
    match = transcript.match
    chosen = _seat(match, bot, seat)
    if break_at is not None:
        if sandbox or not has_files(bot):
            fail("--break-at is for your own bot, and without --sandbox")
        if break_at >= (turns := turn_count(transcript, chosen)):
            had = f"turns 0 to {turns - 1}" if turns else "no turn"
            fail(f"seat {chosen} had {had}, so it cannot stop at turn {break_at}")
    if out and out.exists() and out.samefile(file):
        fail(f"{out} is the replay itself, whose notes would be lost; name another file")
    if out and not out.absolute().parent.is_dir():
        fail(f"there is no folder {out.absolute().parent}")

    async def run() -> Rerun:
        keep = notebook.keep if out else None
        if bot.startswith(HOUSE):
            match.engine.house_bot(name := bot.removeprefix(HOUSE))
            again = Rerun(transcript, chosen, house_bot(name, Seed.of(match.seed)))
            await again.run()
            return again
        # What the bot prints must not mix with the JSON.
        options = await options_for_command(
            [bot], match.game, sandbox=sandbox, stdout=2 if as_json else 1
        )
        async with open_bot(bot, replace(options, untimed=True)) as factory:
            again = Rerun(transcript, chosen, factory, keep, break_at, _before_the_break)
            await again.run()
            return again

    show_log()
    with failing_on(EngineError):
        again = run_until_stopped(run())
    if as_json:
        say(orjson.dumps(_facts(again)).decode())
    else:
        say(printable("\n".join(_lines(again, file, bot))))
    if out:
        with failing_on(OSError):
            out.write_bytes(file.read_bytes())
            saved = save_notes(out, match.id, notebook.of_match())
        if not as_json:
            watch = f"fogline replay view {shlex.quote(str(out))}"
            say(f"To see its notes: {watch}" if saved else f"Wrote {out}. The bot made no notes.")
    if check and again.differences:
        raise typer.Exit(3)


def _seat(match: "Match", bot: str, seat: int | None) -> int:
    from fogline_server.runners.programs.spec import bot_label

    named = [number for number, name in enumerate(match.players) if name == bot_label(bot)]
    if seat is None and len(named) == 1:
        return named[0]
    if seat is None or seat >= len(match.players):
        seats = ", ".join(f"{number} ({name})" for number, name in enumerate(match.players))
        fail(f"give --seat, as one of: {seats}")
    return seat


async def _before_the_break(driver: "Driver") -> None:
    """The SDK has pdb. Any other program waits, so that its own debugger can be attached."""
    from fogline_client.worker import Worker
    from fogline_server.runners.drivers.base import ProcessDriver
    from fogline_server.runners.drivers.sdk import SdkDriver

    if isinstance(driver, ProcessDriver) and not isinstance(driver, SdkDriver):
        ids = ", ".join(map(str, driver.process_ids()))
        print(f"Attach a debugger to process {ids}, then press Enter.", file=sys.stderr, flush=True)
        await (reader := Worker("stdin")).call(sys.stdin.readline)
        reader.close()


def _facts(again: "Rerun") -> dict[str, Any]:
    return {
        "match": again.transcript.match.id,
        "seat": again.seat,
        "compared": again.compared,
        "first_difference": again.differences[0].turn if again.differences else None,
        "differences": list(map(asdict, again.differences)),
        "timed_out": again.timed_out,
        "failed_alike": [{"turn": t, "cause": cause} for t, cause in again.failed_alike.items()],
        "quit_at": again.quit_at,
    }


def _lines(again: "Rerun", file: Path, bot: str) -> Iterator[str]:
    from fogline_server.runners.programs.spec import has_files

    differences = again.differences
    for difference in differences[:_TURNS_SHOWN]:
        yield from _difference_lines(difference)
    if len(differences) > _TURNS_SHOWN:
        yield f"… and {len(differences) - _TURNS_SHOWN} more, which --json lists."
    for turn, cause in list(again.failed_alike.items())[:_TURNS_SHOWN]:
        yield f"Turn {turn} is played as it was, but only since the bot failed: {cause}"
    if again.timed_out:
        turns = ", ".join(map(str, again.timed_out[:_TURNS_SHOWN]))
        more = " and more" * (len(again.timed_out) > _TURNS_SHOWN)
        yield f"Not compared, since the seat had run out of time: turn {turns}{more}."
    if again.quit_at is not None:
        yield f"The debugger was quit at turn {again.quit_at}."
    turns = f"{again.compared} turn{'s' * (again.compared != 1)} of seat {again.seat}"
    if not differences:
        yield f"No difference in {turns}."
        return
    first = differences[0]
    yield f"It differs in {len(differences)} of {turns}, first at turn {first.turn}."
    if again.break_at is None and has_files(bot):
        command = shlex.join(["fogline", "replay", "rerun", str(file), bot])
        yield f"To stop there: {command} --seat {again.seat} --break-at {first.turn}"


def _difference_lines(difference: "Difference") -> Iterator[str]:
    """Of actions with many parts, such as orders by unit, only the parts that differ."""
    was, now = difference.was, difference.now
    heading = f"Turn {difference.turn} (step {difference.step}):"
    are_tables = all(isinstance(it, list) and it and isinstance(it[0], list) for it in (was, now))
    if difference.was_label and difference.now_label:
        before, after = difference.was_label.split("; "), difference.now_label.split("; ")
        gone = "; ".join(part for part in before if part not in after) or "nothing"
        new = "; ".join(part for part in after if part not in before) or "nothing"
        yield f"{heading} was {_brief(gone)}, now {_brief(new)}"
    elif are_tables and len(was) == len(now):
        changed = [index for index in range(len(was)) if was[index] != now[index]]
        yield heading
        for index in changed[:_PARTS_SHOWN]:
            yield f"    [{index}] was {_brief(was[index])}, now {_brief(now[index])}"
        if len(changed) > _PARTS_SHOWN:
            yield f"    … and {len(changed) - _PARTS_SHOWN} more"
    else:
        yield f"{heading} was {_brief(was)}, now {_brief(now)}"
    if difference.cause:
        yield f"    Cause: {difference.cause}"


def _brief(action: Any) -> str:
    text = action if isinstance(action, str) else orjson.dumps(action).decode()
    return text if len(text) <= _ACTION_WIDTH else text[: _ACTION_WIDTH - 1] + "…"
