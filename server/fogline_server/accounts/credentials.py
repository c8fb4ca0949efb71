"""Players' names and tokens."""

import hashlib
import secrets
import unicodedata

from fogline_server.errors import Refusal

MAX_NAME_LENGTH = 32
_SEPARATORS = "_-. "


def new_token() -> str:
    return "fog_" + secrets.token_hex(24)


def hash_token(token: str) -> str:
    # A token is random and long, so unlike a password it needs no salt or slow hash.
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def validate_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise Refusal("bad_request", f"a name has 1 to {MAX_NAME_LENGTH} characters")
    allowed = all(unicodedata.category(c)[0] in "LMN" or c in _SEPARATORS for c in name)
    if not allowed or not name[0].isalnum() or name[-1] in _SEPARATORS or "  " in name:
        raise Refusal(
            "bad_request", "a name is letters and digits, with _ - . or single spaces between them"
        )
    return name
