"""`fogline tournament run` in a terminal: a progress bar, or a line now and then in a log."""

import time
from collections.abc import Sequence
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column

from fogline_client.wire import Message
from fogline_server.cli.output import say
from fogline_server.cli.tournament import questions, show
from fogline_server.cli.tournament.roster import confirm, show_admissions, show_preview
from fogline_server.cli.uploads.site import runner_problem
from fogline_server.errors import BadInput
from fogline_server.text import printable

#: Where there is no terminal to redraw.
REPORT_INTERVAL_S = 5


class TerminalDisplay:
    headline = staticmethod(show.headline)
    credentials = staticmethod(show_admissions)

    def __init__(self, *, yes: bool = False) -> None:
        self._yes = yes
        console = Console()
        text = TextColumn(
            "{task.description}", markup=False, table_column=Column(ratio=1, overflow="fold")
        )
        columns = (BarColumn(20), TimeElapsedColumn(), text)
        self._bar = Progress(
            *columns, console=console, transient=True, expand=True, disable=not console.is_terminal
        )
        self._task = self._bar.add_task("", total=None)
        self._checks_shown: set[str] = set()
        self._last_line, self._last_line_at = "", 0.0

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def say(self, text: str) -> None:
        say(printable(text))

    def warn(self, warnings: Sequence[str], question: str) -> None:
        for warning in warnings:
            questions.warn(warning)
        if warnings and not self._agreed(question):
            raise BadInput("nothing is changed")

    def changes(self, changes: Sequence[str], warnings: Sequence[str]) -> None:
        self.say("The file differs from it:")
        for change in changes:
            self.say(f"  {change}")
        for warning in warnings:
            questions.warn(warning)
        if not self._agreed("Apply that?"):
            raise BadInput("nothing is changed. To carry on without the changes, add --keep")

    def may_remove(self, names: Sequence[str]) -> bool:
        """Never unasked, since they may have been entered on the page."""
        if self._yes:
            self.say(f"Removing those that the file does not list: {', '.join(names)}.")
        question = f"The file does not list {', '.join(names)}. Remove them?"
        return self._yes or (questions.at_a_terminal() and self._agreed(question))

    def played_before(self, tournament: Message) -> None:
        played = f"{tournament['name']} was already played to its end, as {tournament['id']}"
        if questions.at_a_terminal():
            raise BadInput(f"{played}. To play it once more, add --again")
        questions.warn(f"{played}. This plays it once more.")

    def _agreed(self, question: str) -> bool:
        self._bar.stop()
        answer = questions.agreed(question, yes=self._yes)
        self._bar.start()
        return answer

    def roster(self, preview: Message) -> None:
        show_preview(preview)
        # A plain list of names holds nothing private, and scripts count on its going through.
        if preview["notes"] or any(each["members"] for each in preview["entrants"]):
            self._bar.stop()
            confirm(preview, yes=self._yes)
            self._bar.start()

    def hand_ins(self, server: str, tournament: str, uploads: Message) -> None:
        say("Each entrant hands in on the site, or with its token:")
        say(f"  FOGLINE_TOKEN=... fogline submit PATH --tournament {tournament} --server {server}")
        if problem := runner_problem(uploads):
            say(problem)
        if uploads["who"] == "nobody":
            say("Uploads are closed. To open them: fogline uploads --who entrants")

    def progress(self, tournament: Message | None) -> None:
        line = "The server does not answer. The tournament goes on when it is back."
        if tournament:
            for match, verdict in show.failed_checks(tournament).items():
                if match not in self._checks_shown:
                    self._checks_shown.add(match)
                    say(verdict)
            if tournament["ended_at"]:
                return
            line = show.progress(tournament)
            total = tournament["paired"] or None
            self._bar.update(self._task, total=total, completed=tournament["decided"])
        self._bar.update(self._task, description=line)
        is_due = time.monotonic() > self._last_line_at + REPORT_INTERVAL_S
        if self._bar.disable and is_due and line != self._last_line:
            say(line)
            self._last_line, self._last_line_at = line, time.monotonic()
