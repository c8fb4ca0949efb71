"""The bot that a language model plays through."""

import math
import time
from collections import deque
from functools import cached_property
from typing import Any, ClassVar

from fogline_client.bot import Resign, Turn
from fogline_client.llm.completions import Completion, action_text, has_whole_action
from fogline_client.llm.conversation import ChatMessage, Conversation, clipped
from fogline_client.llm.endpoint import Endpoint, Overflow, Patience
from fogline_client.llm.settings import ModelSettings
from fogline_client.metering import MeteredBot, Outage
from fogline_engines import IllegalAction, UnknownGame, get_game
from fogline_engines.core.text import Text

#: Where the clock does not wait, this much of a turn is left for sending the default action.
CLOCK_MARGIN_S, CLOCK_MARGIN_SHARE = 1, 0.2

#: In bytes: of an answer that is shown to the model again, and of what happened between turns.
_RECALLED_ANSWER, _NEWS = 1500, 4000
_MAX_UNTOLD_VIEWS = 100
#: In bytes, so that a turn's notes fit: the system prompt, the turn's prompt, and all answers.
_NOTED_SYSTEM, _NOTED_PROMPT, _NOTED_ANSWERS = 10_000, 20_000, 24_000
_MAX_NOTED_FAILURES = 10


def text_of(game: str) -> Text:
    """Raises UnknownGame, also for a game that has no text."""
    if not isinstance(found := get_game(game), Text):
        raise UnknownGame(f"{game} has no text, so a language model cannot play it")
    return found


class LanguageModelBot(MeteredBot):
    """Set `settings`. For prompts of your own, override the methods up to `read_answer`."""

    settings: ClassVar[ModelSettings]
    most_games = 1

    def system_prompt(self, turn: Turn) -> str:
        # The seat comes last, since endpoints cache the start that prompts have in common.
        return (
            f"You are playing this game.\n\n{self.text(turn).rules_text(turn.config).strip()}\n\n"
            'In each turn, think briefly if you wish. Then end your answer with "Action:" and '
            "your action, written as you are told, with nothing after it.\n\n"
            f"You have seat {turn.seat} of seats 0 to {len(turn.match.players) - 1}. "
            "Play to get the best result for your seat."
        )

    def view_prompt(self, turn: Turn) -> str:
        """The part of a turn's prompt that later turns repeat."""
        return self.text(turn).view_text(turn.config, turn.seat, turn.view)

    def action_prompt(self, turn: Turn) -> str:
        choices = self.text(turn).action_help(turn.config, turn.seat, turn.view, turn.legal)
        return f'{choices}\n\nEnd your answer with "Action:" and your action.'

    def retry_prompt(self, turn: Turn, reason: str) -> str:
        return f'That was refused: {reason}. Try again, and end with "Action:" and a legal action.'

    def read_answer(self, turn: Turn, answer: str) -> Any:
        """The action that an answer names. Raises IllegalAction with what the model is told."""
        if not (text := action_text(answer, is_one_line=turn.legal is not None)):
            raise IllegalAction("the answer names no action")
        return self.text(turn).read_action(turn.config, turn.seat, turn.view, turn.legal, text)

    def text(self, turn: Turn) -> Text:
        try:
            return text_of(turn.match.game)
        except UnknownGame as cause:
            raise Resign(str(cause)) from None

    def observe(self, view: dict[str, Any]) -> None:
        self._untold.append(view)

    async def act(self, turn: Turn) -> Any:
        if turn.legal and len(turn.legal) == 1:  # there is nothing to ask
            return turn.legal[0]
        patience, before = self._patience_for(turn), self.usage.copy()
        try:
            return await self._choose(turn, patience)
        except Outage as cause:
            turn.log(f"The model cannot be asked: {cause}")
            raise
        finally:
            self.usage.update(waived_ms=int(1000 * patience.lost_s), failures=patience.failures)
            for name in ("prompt_tokens", "completion_tokens", "illegal"):
                turn.plot(name.replace("_", " "), self.usage[name] - before[name])

    def recall(self, turn: Turn, action: Any) -> None:
        if turn.legal and len(turn.legal) == 1:
            return
        label = self.text(turn).action_label(turn.config, turn.seat, turn.view, action)
        self._conversation.remember(turn.number, self._situation(turn), f"Action: {label}")

    @classmethod
    async def check(cls) -> None:
        if not isinstance(settings := getattr(cls, "settings", None), ModelSettings):
            raise Outage(f'{cls.__name__} needs settings = ModelSettings(model="NAME")')
        if settings.max_tokens >= settings.context_tokens:
            raise Outage(f"max_tokens must be below context_tokens, {settings.context_tokens:,}")
        await Endpoint(settings).check()

    @classmethod
    def most_waived_ms(cls) -> int:
        return int(1000 * (cls.settings.patience_s + cls.settings.timeout_s))

    async def _choose(self, turn: Turn, patience: Patience) -> Any:
        system, situation = self.system_prompt(turn), self._situation(turn)
        prompt = f"{situation}\n\n{self.action_prompt(turn)}"
        if system != self._noted_system:
            self._noted_system = system
            turn.log(f"System prompt:\n{clipped(system, _NOTED_SYSTEM)}\n")
        turn.log(f"Prompt:\n{clipped(prompt, _NOTED_PROMPT)}\n")
        retries: list[str] = []
        for _ in range(self.settings.tries):
            completion = await self._ask(turn, system, prompt, retries, patience)
            answer = clipped(completion.text.strip(), _RECALLED_ANSWER) or "(nothing)"
            try:
                action = self._action_in(turn, completion)
            except IllegalAction as refusal:
                self.usage["illegal"] += 1
                turn.log(f"Refused: {clipped(str(refusal), 400)}\n")
                retries += [answer, self.retry_prompt(turn, str(refusal).rstrip("."))]
            else:
                break
        else:
            action = None
            self.usage["defaults"] += 1
            turn.log("The default action is played.")
        self.usage["turns"] += 1
        self._conversation.remember(turn.number, situation, None if action is None else answer)
        return action

    async def _ask(
        self, turn: Turn, system: str, prompt: str, retries: list[str], patience: Patience
    ) -> Completion:
        conversation = self._conversation
        while True:
            messages = conversation.messages(system, prompt, retries)
            try:
                completion = await self._endpoint.ask(messages, patience)
            except Overflow as cause:
                if [message["content"] for message in messages] == [system, prompt]:
                    raise Outage(f"even one turn is too long for the model: {cause}") from None
                patience.log(f"{cause}. Asking again with less history.")
                conversation.shrink_below(messages)
            else:
                self._count(turn, messages, completion)
                return completion

    def _action_in(self, turn: Turn, completion: Completion) -> Any:
        # A part of an action may well be another action.
        if completion.is_cut and (turn.legal is None or not has_whole_action(completion.text)):
            raise IllegalAction(f"the answer was cut off at {self.settings.max_tokens:,} tokens")
        action = self.read_answer(turn, completion.text)
        if type(action) is int and turn.legal is not None and action not in turn.legal:
            raise IllegalAction("that action is not legal now")
        return action

    def _count(self, turn: Turn, sent: list[ChatMessage], completion: Completion) -> None:
        text, reasoning, _, prompt_tokens, completion_tokens = completion
        conversation, is_estimate = self._conversation, None in (prompt_tokens, completion_tokens)
        if prompt_tokens:
            conversation.calibrate(sent, prompt_tokens)
        read = prompt_tokens or conversation.tokens_in(sent)
        if (written := completion_tokens) is None:
            written = conversation.tokens_in([{"content": reasoning + text}])
        self.usage.update(
            answers=1, prompt_tokens=read, completion_tokens=written, estimated=int(is_estimate)
        )
        share = _NOTED_ANSWERS // (2 * self.settings.tries)
        if reasoning:
            turn.log(f"Reasoning:\n{clipped(reasoning, share)}\n")
        tokens = f"{'about ' * is_estimate}{read:,} tokens in {len(sent)} messages, {written:,} out"
        turn.log(f"Answer ({tokens}):\n{clipped(text.strip(), share)}\n")

    def _situation(self, turn: Turn) -> str:
        """The view, after the lines that only the views since the last turn had."""
        game, now = self.text(turn), self.view_prompt(turn)
        own = game.view_text(turn.config, turn.seat, turn.view).splitlines()
        known, news = {*own, *self._last_lines}, []
        for view in list(self._untold)[:-1]:  # the last is this turn's
            lines = game.view_text(turn.config, turn.seat, view).splitlines()
            news += [line for line in lines if line not in known]
            known.update(lines)
        self._untold.clear()
        self._last_lines = tuple(own)
        since = clipped("\n".join(news), _NEWS)
        return f"While others acted, you saw:\n{since}\n\nNow:\n{now}" if news else now

    def _patience_for(self, turn: Turn) -> Patience:
        def log(text: str) -> None:
            if patience.failures <= _MAX_NOTED_FAILURES:
                turn.log(text)

        # With `measure`, whoever runs the bot reports its time, and leaves failures out of it.
        left_s = math.inf if "measure" in turn.match.clock else (turn.move_ms + turn.bank_ms) / 1000
        deadline = time.monotonic() + left_s - min(CLOCK_MARGIN_S, CLOCK_MARGIN_SHARE * left_s)
        patience = Patience(self.settings.patience_s, deadline, log)
        return patience

    # None of this is set in `__init__` or `start`, which a subclass is then free to define.
    _noted_system = ""
    _last_lines: tuple[str, ...] = ()

    @cached_property
    def _endpoint(self) -> Endpoint:
        return Endpoint(self.settings)

    @cached_property
    def _conversation(self) -> Conversation:
        return Conversation(self.settings)

    @cached_property
    def _untold(self) -> deque[dict[str, Any]]:
        return deque(maxlen=_MAX_UNTOLD_VIEWS)
