"""Asking an OpenAI-compatible endpoint, and outlasting its failures."""

import asyncio
import logging
import math
import os
import random
import re
import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx

from fogline_client.llm.completions import Completion, read_completion
from fogline_client.llm.conversation import ChatMessage
from fogline_client.llm.credentials import Credentials
from fogline_client.llm.settings import DEFAULT_ENV, ModelSettings
from fogline_client.metering import Outage
from fogline_client.network.proxies import is_direct

log = logging.getLogger("fogline")

FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.5, 30
#: Before any match, an endpoint that is down is more likely a mistake than an outage.
CHECK_PATIENCE_S = 5
#: Whoever has waited longer for an endpoint is told why.
QUIET_S = 10

_MAX_CAUSE_LENGTH = 300
#: The client insists on one.
_NO_KEY = "none"
#: Servers share no code for it. These are OpenAI's, vLLM's, llama.cpp's and others' words.
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|(prompt|input) is too long|too many tokens|input token count",
    re.IGNORECASE,
)
#: By address and name, the models that refuse `max_tokens`. It is tried first, because a server
#: that does not know its successor would ignore that, and set no limit.
_WITH_NEWER_LIMIT: set[tuple[str, str]] = set()


class Overflow(Outage):
    """The prompt is too long for the model."""


class _Failure(Exception):
    """It may pass, so the request is sent again."""

    def __init__(self, cause: str, pause_s: float | None = None) -> None:
        super().__init__(cause)
        self.pause_s = pause_s


@dataclass
class Patience:
    """For all the requests of one turn."""

    limit_s: float
    #: By `time.monotonic`. There is one if the clock does not wait for the endpoint.
    deadline: float = math.inf
    log: Callable[[str], None] = lambda _: None
    lost_s: float = 0
    failures: int = 0


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        try:
            import openai  # noqa: F401
        except ImportError:
            raise Outage("language models need an extra: pip install 'fogline[llm]'") from None
        self._settings, self._credentials = settings, Credentials.read(settings)

    async def check(self) -> None:
        """Raises Outage."""
        settings, at = self._settings, self._credentials.origin
        waiting = f"{settings.model}: waiting up to {settings.timeout_s:g} s for {at} to answer"
        notice = asyncio.get_running_loop().call_later(QUIET_S, log.warning, waiting)
        try:
            patience = Patience(min(settings.patience_s, CHECK_PATIENCE_S))
            await self.ask([{"role": "user", "content": "Say OK."}], patience)
        finally:
            notice.cancel()

    async def ask(self, messages: list[ChatMessage], patience: Patience) -> Completion:
        """Raises Outage."""
        usual_pause_s = FIRST_PAUSE_S
        while True:
            began = time.monotonic()
            timeout_s = min(self._settings.timeout_s, patience.deadline - began)
            try:
                return await self._request(messages, max(timeout_s, 0))
            except Overflow:
                patience.lost_s += time.monotonic() - began
                raise
            except _Failure as failure:
                cause, pause_s = str(failure), failure.pause_s
            patience.failures += 1
            # Matches that were refused together must not all come back together.
            pause_s = max(pause_s or 0, usual_pause_s * random.uniform(0.5, 1))
            usual_pause_s = min(2 * usual_pause_s, LONGEST_PAUSE_S)
            again = time.monotonic() + pause_s
            lost_s = patience.lost_s + again - began
            if lost_s > patience.limit_s or again >= patience.deadline:
                raise Outage(cause)
            if patience.lost_s <= QUIET_S < lost_s:
                model, limit_s = self._settings.model, patience.limit_s
                log.warning("%s: asking again for up to %g s, since %s", model, limit_s, cause)
            patience.log(f"{cause}. Asking again in {pause_s:.1f} s.")
            await asyncio.sleep(pause_s)
            patience.lost_s += time.monotonic() - began

    async def _request(self, messages: list[ChatMessage], timeout_s: float) -> Completion:
        import openai

        credentials, at = self._credentials, self._credentials.origin
        fields = self._fields(messages)
        try:
            # The client's own timeout is for each read, and so would never end a trickle.
            async with self._client() as client, asyncio.timeout(timeout_s):
                response = await client.chat.completions.with_raw_response.create(**fields)
        except TimeoutError:
            limit = "timeout_s" if timeout_s == self._settings.timeout_s else "the clock"
            cause = f"{at} gave no answer in the {timeout_s:.3g} s that {limit} allows"
            raise _Failure(cause) from None
        except openai.APIStatusError as error:
            refusal = error.response
        except openai.APIError as error:
            cause = self._brief(str(error.__cause__ or "") or error.message)
            raise _Failure(f"the connection to {at} failed: {cause}") from None
        else:
            try:
                return read_completion(response.content, credentials.without_key)
            except ValueError:
                raise _Failure(f"{at} sent no completion: {self._brief(response.text)}") from None
        if "max_tokens" in fields and "'max_completion_tokens' instead" in refusal.text:
            _WITH_NEWER_LIMIT.add((credentials.url, self._settings.model))
            return await self._request(messages, timeout_s)
        raise self._error_for(refusal.status_code, refusal.text, refusal.headers)

    def _client(self) -> Any:
        """One for each request, so that none outlives its event loop or its connection."""
        import openai

        credentials = self._credentials
        try:
            return openai.AsyncOpenAI(
                base_url=credentials.url,
                api_key=credentials.key or _NO_KEY,
                default_headers=self._headers(),
                max_retries=0,
                timeout=None,
                http_client=openai.DefaultAsyncHttpxClient(
                    verify=_certificates(), trust_env=not is_direct(credentials.host)
                ),
            )
        except Exception as error:  # its text may hold a proxy's password
            variables = f"{self._settings.url_variable} or the environment's proxy"
            raise Outage(f"{variables} cannot be used ({type(error).__name__})") from None

    def _headers(self) -> dict[str, Any]:
        """The client would send what OPENAI_* variables hold, keys too, to any other endpoint."""
        import openai

        if self._settings.env.upper() == DEFAULT_ENV:
            return {}
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        names = [line.partition(":")[0].strip() for line in custom if ":" in line]
        omitted = [name for name in names if name.lower() != "authorization"]
        return dict.fromkeys([*omitted, "OpenAI-Organization", "OpenAI-Project"], openai.omit) | {
            "Authorization": f"Bearer {self._credentials.key or _NO_KEY}"
        }

    def _fields(self, messages: list[ChatMessage]) -> dict[str, Any]:
        settings = self._settings
        is_newer = (self._credentials.url, settings.model) in _WITH_NEWER_LIMIT
        return {
            "model": settings.model,
            "messages": messages,
            "max_completion_tokens" if is_newer else "max_tokens": settings.max_tokens,
            "extra_body": settings.extra_body,
            **settings.model_dump(include={"temperature", "reasoning_effort"}, exclude_none=True),
        }

    def _error_for(self, status: int, body: str, headers: Mapping[str, str]) -> Exception:
        settings, at = self._settings, self._credentials.origin
        if status == 401:  # its body tends to quote the key
            name = settings.key_variable
            has_key = bool(self._credentials.key)
            return Outage(f"{at} refuses the key in {name}" if has_key else f"{at} needs {name}")
        cause = f"{at} answered {status}: {self._brief(body)}"
        if status == 413 or (status != 429 and _OVERFLOW.search(body)):
            return Overflow(cause)
        if (status in (408, 409, 429) or status >= 500) and "insufficient_quota" not in body:
            return _Failure(cause, _retry_after_s(headers.get("retry-after", "")))
        if status == 404:
            advice = f"or {settings.url_variable} is wrong: most end in /v1"
            return Outage(f"there is no model {settings.model!r}, {advice}. {cause}")
        return Outage(cause)

    def _brief(self, text: str) -> str:
        hidden = self._credentials.without_key(text[: 100 * _MAX_CAUSE_LENGTH])
        return " ".join(hidden.split())[:_MAX_CAUSE_LENGTH]


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than all the rest of a request."""
    return httpx.create_ssl_context()


def _retry_after_s(header: str) -> float | None:
    """It is a number of seconds, or a date."""
    with suppress(ValueError):
        return seconds if math.isfinite(seconds := float(header)) else None
    with suppress(ValueError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return None
