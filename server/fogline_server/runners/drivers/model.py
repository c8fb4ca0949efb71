"""A language model's bot: an SDK process whose endpoint's failures are not held against it."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Mapping
from typing import Any

from fogline_client.metering import Outage
from fogline_client.wire import Message
from fogline_server.runners.drivers.sdk import SdkDriver
from fogline_server.runners.faults import Fault
from fogline_server.text import printable

log = logging.getLogger("fogline")

#: What is counted for a language model.
USAGE = (
    *("turns", "defaults", "answers", "illegal", "prompt_tokens", "completion_tokens"),
    *("estimated", "failures", "waived_ms", "outages"),
)


class ModelDriver(SdkDriver):
    """It believes what the bot says of failures, so it is never used for one in a sandbox."""

    _charge_ms = 0

    async def end(self, message: Message) -> None:
        if self._usage["answers"]:
            log.info("%s: %s: %s", self._about, self._launcher.label, usage_words(self._usage))
        await super().end(message)

    async def refused(self, error: Message) -> None:
        self._usage.update(illegal=1, defaults=1)
        await super().refused(error)

    def charge(self) -> Message:
        return {"ms": self._charge_ms}

    @property
    def _usage(self) -> Counter[str]:
        seat = self._start["match"], self._start["seat"]
        return self._launcher.usage.setdefault(seat, Counter())

    def _start_clock(self) -> None:
        """`_ask` keeps the time, and the process is never stopped between turns."""

    async def _ask(self, turn: Message) -> Any:
        assert self._sdk
        allowed_ms, began = turn["move_ms"] + turn["bank_ms"], time.monotonic()
        waived_before, action = self._usage["waived_ms"], None
        most_s = (allowed_ms + self._sdk.facts["most_waived_ms"]) / 1000 + 1
        try:
            async with asyncio.timeout(None if self._options.untimed else most_s):
                action = await super()._ask(turn)
        except TimeoutError:  # its own code is stuck
            pass
        except Fault as fault:
            if self._launcher.recipe.model == "named":  # it has no code but Fogline's
                raise self._outage(f"its bot {fault.detail}") from None
            raise
        finally:
            waived_ms = self._usage["waived_ms"] - waived_before
            self._charge_ms = max(int(1000 * (time.monotonic() - began)) - waived_ms, 0)
        if self._charge_ms > allowed_ms:
            cause = f"used more than its {allowed_ms} ms"
            await self._report(Fault("out_of_time", cause, fatal=False))
        return action

    def _action_in(self, reply: Message) -> Any:
        self._usage.update(reply.get("usage", {}))
        if reply.get("type") == "outage":
            raise self._outage(printable(str(reply.get("cause"))))
        return super()._action_in(reply)

    def _outage(self, cause: str) -> Outage:
        self._usage["outages"] += 1
        return Outage(cause)


def usage_words(counts: Mapping[str, int]) -> str:
    own = Counter(counts)
    parts = [
        f"{own['illegal']:,} of {own['answers']:,} answers illegal",
        f"the default action in {own['defaults']:,} of {own['turns']:,} turns",
        f"{'about ' * bool(own['estimated'])}{own['prompt_tokens']:,} tokens in and "
        f"{own['completion_tokens']:,} out",
    ]
    if own["failures"]:
        parts.append(f"{own['failures']:,} failed request{'s' * (own['failures'] > 1)}")
    if own["outages"]:
        parts.append(f"{own['outages']:,} outage{'s' * (own['outages'] > 1)}")
    return ", ".join(parts)
