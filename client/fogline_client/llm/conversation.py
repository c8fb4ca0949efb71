"""What a model is told of its earlier turns, within its context budget."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from fogline_client.llm.settings import ModelSettings
from fogline_client.metering import Outage

ChatMessage: TypeAlias = dict[str, str]

#: No tokenizer is at hand. This guess is lowered once the endpoint's counts show it too high.
BYTES_PER_TOKEN = 3.0

#: What a chat template adds to each message.
_MESSAGE_BYTES = 16
#: After an overflow, prompts keep to this part of the one that was refused.
_SHRINKAGE = 0.7
_DEFAULT_PLAYED = "You gave no legal action, so the default one was played."


class Exchange(NamedTuple):
    prompt: str
    #: None for a turn in which the default action was played.
    answer: str | None


class Conversation:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._bytes_per_token = BYTES_PER_TOKEN
        self._most_bytes = math.inf
        #: By turn.
        self._history: dict[int, Exchange] = {}

    def remember(self, turn: int, prompt: str, answer: str | None) -> None:
        """A turn that is remembered twice keeps its first prompt."""
        self._history[turn] = Exchange(self._history.get(turn, (prompt,))[0], answer)
        while len(self._history) > self._settings.history:
            del self._history[next(iter(self._history))]

    def messages(self, system: str, prompt: str, retries: Sequence[str]) -> list[ChatMessage]:
        """`retries` are this turn's refused answers, each followed by what the model was told.

        The oldest turns are left out first, and then the oldest of those answers.
        """
        settings = self._settings
        room = (settings.context_tokens - settings.max_tokens) * self._bytes_per_token
        least = _chat(system, [], prompt, [])
        if _size(least) > room:
            raise Outage(
                f"the rules and this turn take about {self.tokens_in(least):,} tokens, and an "
                f"answer up to {settings.max_tokens:,}: raise context_tokens from "
                f"{settings.context_tokens:,}, or lower max_tokens"
            )
        history, room = list(self._history.values()), min(room, self._most_bytes)
        while _size(chat := _chat(system, history, prompt, retries)) > room and chat != least:
            history, retries = (history[1:], retries) if history else ([], retries[2:])
        return chat

    def shrink_below(self, refused: Sequence[ChatMessage]) -> None:
        self._most_bytes = _SHRINKAGE * _size(refused)

    def calibrate(self, sent: Sequence[ChatMessage], tokens: int) -> None:
        """Never upward, since some servers leave what they had cached out of their count."""
        self._bytes_per_token = min(self._bytes_per_token, _size(sent) / tokens)

    def tokens_in(self, messages: Sequence[ChatMessage]) -> int:
        return math.ceil(_size(messages) / self._bytes_per_token)


def _chat(
    system: str, history: Sequence[Exchange], prompt: str, retries: Sequence[str]
) -> list[ChatMessage]:
    """The roles alternate, as many chat templates require."""
    texts, unanswered = [], ""
    for earlier, answer in history:
        if answer is None:
            unanswered += f"{earlier}\n\n{_DEFAULT_PLAYED}\n\n"
        else:
            texts += [unanswered + earlier, answer]
            unanswered = ""
    texts += [unanswered + prompt, *retries]
    roles = ["system", *["user", "assistant"] * len(texts)]
    return [{"role": r, "content": text} for r, text in zip(roles, [system, *texts], strict=False)]


def _size(messages: Sequence[ChatMessage]) -> int:
    return sum(len(each["content"].encode(errors="replace")) + _MESSAGE_BYTES for each in messages)


def clipped(text: str, most_bytes: int) -> str:
    """Its start and its end, if it is longer."""
    data, half = text.encode(errors="replace"), most_bytes // 2
    if len(data) <= most_bytes:
        return text
    return (data[:half] + b"\n[...]\n" + data[-half:]).decode(errors="ignore")
