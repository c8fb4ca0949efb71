"""What a bot did wrong."""

from fogline_server.errors import BadInput
from fogline_server.matches.verdicts import MAX_DETAIL_LENGTH, Verdict
from fogline_server.text import printable


class Fault(Exception):
    """`cause` is worded to follow the bot's name. A fatal fault loses the match, others a turn."""

    def __init__(
        self, verdict: Verdict, cause: str, last_line: str = "", *, fatal: bool = True
    ) -> None:
        super().__init__(cause)
        self.verdict, self.cause, self.last_line, self.fatal = verdict, cause, last_line, fatal

    @property
    def detail(self) -> str:
        text = f"{self.cause}: {self.last_line}" if self.last_line else self.cause
        return printable(" ".join(text.split()))[:MAX_DETAIL_LENGTH]


class Unrunnable(BadInput):
    """A bot that fails before any match: it cannot be unpacked, built or loaded."""

    def __init__(self, name: object, fault: Fault) -> None:
        super().__init__(f"{name} {fault.detail}")
        self.fault = fault
