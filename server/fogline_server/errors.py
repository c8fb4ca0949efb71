"""What the server says no with."""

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
    "rate_limited",
    "server_error",
    "stale_turn",
    "unauthorized",
    "unavailable",
    "unknown_match",
]


class Refusal(Exception):
    """A request or message that changes nothing. The text is for whoever sent it."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


class CannotStart(Exception):
    """Something that the operator must mend before the server can run."""


class BadBot(Exception):
    """What was named as a bot is none. The message says why."""
