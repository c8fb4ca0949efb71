"""The server's errors, and the codes that clients see."""

from typing import Literal, TypeAlias

Code: TypeAlias = Literal[
    "bad_config",
    "bad_message",
    "bad_request",
    "conflict",
    "forbidden",
    "illegal_action",
    "not_found",
    "not_your_turn",
    "notes_refused",
    "rate_limited",
    "server_error",
    "stale_turn",
    "too_large",
    "unauthorized",
    "unavailable",
    "unknown_match",
]


class Refusal(Exception):
    """A rejected request or message, which changes nothing. The text is for its sender."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.code, str(self))


class CannotStart(Exception):
    """A problem that the operator must fix before the server can run."""


class BadInput(Exception):
    """A command cannot use what it was given. The message says why, in one line."""


class NoSandbox(BadInput):
    """The sandbox does not start on this machine. No bot is to blame, and none runs without it."""
