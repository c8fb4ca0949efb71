"""An endpoint's address and key, from the environment, and keeping the key out of all text."""

import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from fogline_client.llm.settings import DEFAULT_ENV, ModelSettings
from fogline_client.metering import Outage

_OPENAI_URL = "https://api.openai.com/v1"
#: A shorter key is a placeholder for a server that wants none, and may well be a word.
_SHORTEST_KEY = 6
#: So many of a key's characters in a row are hidden too, since errors quote a key in part.
_TELLING_LENGTH = 12


@dataclass(frozen=True)
class Credentials:
    url: str
    key: str = field(repr=False)

    @classmethod
    def read(cls, settings: ModelSettings) -> Self:
        """Raises Outage. No message repeats a variable's value."""
        url_name, key_name = settings.url_variable, settings.key_variable
        url, key = (os.environ.get(name, "").strip() for name in (url_name, key_name))
        if not url and settings.env.upper() != DEFAULT_ENV:
            raise Outage(f"{url_name} is not set")
        if not url and not key:
            raise Outage(f"set {key_name}, or {url_name} for a server that needs no key")
        if not re.fullmatch(r"[!-~]*", key):
            raise Outage(f"{key_name} has a space, or a character that no key has")
        try:
            parts = urlsplit(url or _OPENAI_URL)
            is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_url = False
        if not is_url:
            raise Outage(f"{url_name} should be an address such as http://127.0.0.1:8080/v1")
        if "@" in parts.netloc or parts.query:  # HTTP libraries log their addresses
            raise Outage(f"{url_name} may have no password or query; a key goes in {key_name}")
        return cls(parts.geturl().rstrip("/").removesuffix("/chat/completions"), key)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def origin(self) -> str:
        """What messages show of the address."""
        return urlsplit(self.url).netloc

    def without_key(self, text: str) -> str:
        if len(self.key) < _SHORTEST_KEY:
            return text
        length = min(len(self.key), _TELLING_LENGTH)
        pieces = {self.key[at : at + length] for at in range(len(self.key) - length + 1)}

        def hidden(word: re.Match[str]) -> str:
            return "[key]" if any(piece in word[0] for piece in pieces) else word[0]

        return re.sub(rf"\S{{{length},}}", hidden, text)
