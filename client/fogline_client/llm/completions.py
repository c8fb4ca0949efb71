"""Reading what an endpoint sends: the answer, apart from the reasoning, and the action in it."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, NonNegativeInt

#: Some chat templates write the opening tag themselves, so an answer may have only the closing one.
_THOUGHT_START = re.compile(r"<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_THOUGHT_END = re.compile(r"</(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_MARKER = re.compile(r"\baction[*_`]{0,3} ?[:：](?:\*{1,2}(?=\s))?", re.IGNORECASE)
_FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.MULTILINE)


class Completion(NamedTuple):
    text: str
    reasoning: str
    #: It reached `max_tokens`.
    is_cut: bool
    #: None where the endpoint does not tell.
    prompt_tokens: int | None
    completion_tokens: int | None


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning_content: Any = None
    reasoning: Any = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None


class _Body(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def read_completion(body: bytes, without_key: Callable[[str], str]) -> Completion:
    """Raises ValueError unless it is the model's own answer. The client checks none of this."""
    read = _Body.model_validate_json(body)
    choice, usage = read.choices[0], read.usage or _Usage()
    if choice.finish_reason in ("error", "content_filter"):
        raise ValueError(choice.finish_reason)
    message = choice.message
    content = message.content or message.refusal or ""
    if not isinstance(content, str):
        content = "".join(part.text for part in content if part.type == "text")
    *thoughts, rest = _THOUGHT_END.split(content)
    text, *unfinished = _THOUGHT_START.split(rest)
    apart = str(message.reasoning_content or message.reasoning or "")
    reasoning = _THOUGHT_START.sub("", "\n".join([apart, *thoughts, *unfinished]))
    return Completion(
        without_key(text).lstrip(),
        without_key(reasoning).strip(),
        choice.finish_reason == "length",
        usage.prompt_tokens or None,
        usage.completion_tokens if usage.prompt_tokens else None,
    )


def action_text(answer: str, *, is_one_line: bool) -> str:
    """What follows an answer's last "Action:", or without one its last line or paragraph."""
    *before, rest = _MARKER.split(_FENCE.sub("", "\n".join(answer.splitlines())))
    if not before:
        return re.split(r"\n" if is_one_line else r"\n[ \t]*\n", rest.strip())[-1].strip()
    return rest.strip().partition("\n")[0].strip() if is_one_line else rest.strip()


def has_whole_action(answer: str) -> bool:
    """Whether the line after its last "Action:" has ended. Small models often ramble on."""
    *before, rest = _MARKER.split(_FENCE.sub("", answer))
    return bool(before) and "\n" in rest.lstrip()
