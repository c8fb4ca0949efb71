"""The ways in which a bot that Fogline runs can fail."""

from typing import Literal, TypeAlias

Verdict: TypeAlias = Literal[
    "could_not_build",
    "crashed",
    "out_of_time",
    "out_of_memory",
    "too_many_processes",
    "out_of_disk",
    "too_much_output",
    "bad_reply",
]

MAX_DETAIL_LENGTH = 500


def in_words(verdict: str) -> str:
    return verdict.replace("_", " ")
