"""What a player is known by: a name for others, and tokens for the server."""

import hashlib
import secrets
import unicodedata

from fogline_server.errors import Refusal

LONGEST_NAME = 32
_JOINERS = "_-. "


def new_token() -> str:
    return "fog_" + secrets.token_hex(24)


def hashed(token: str) -> str:
    # A token is random and long, so unlike a password it needs no salt or slow hash.
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def checked_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise Refusal("bad_request", f"a name has 1 to {LONGEST_NAME} characters")
    letters = all(unicodedata.category(c)[0] in "LMN" or c in _JOINERS for c in name)
    if not letters or not name[0].isalnum() or name[-1] in _JOINERS or "  " in name:
        raise Refusal(
            "bad_request", "a name is letters and digits, with _ - . or single spaces between them"
        )
    return name
