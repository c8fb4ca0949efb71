"""Players' names, private details and tokens."""

import hashlib
import secrets
import unicodedata

from fogline_server.errors import Refusal
from fogline_server.store.accounts.details import Details

MAX_NAME_LENGTH = 32
MAX_DETAIL_LENGTH = 254
_PUNCTUATION = "_-. ,'’&+#!?()"


def new_token() -> str:
    return "fog_" + secrets.token_hex(24)


def hash_token(token: str) -> str:
    # A token is random and long, so unlike a password it needs no salt or slow hash.
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def validate_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise Refusal("bad_request", f"a name has 1 to {MAX_NAME_LENGTH} characters")
    allowed = all(unicodedata.category(c)[0] in "LMN" or c in _PUNCTUATION for c in name)
    # So a name is never a formula in a spreadsheet, an option in a command, or a hidden file.
    if not allowed or not name[0].isalnum() or "  " in name:
        rest = "single spaces and " + " ".join(_PUNCTUATION.replace(" ", ""))
        raise Refusal("bad_request", f"a name starts with a letter or digit, and may have {rest}")
    return name


def validate_details(real_name: str = "", email: str = "", student_id: str = "") -> Details:
    texts = [
        unicodedata.normalize("NFC", " ".join(typed.split()))
        for typed in (real_name, email, student_id)
    ]
    for label, text in zip(("real name", "e-mail address", "student id"), texts, strict=True):
        if len(text) > MAX_DETAIL_LENGTH:
            raise Refusal("bad_request", f"the {label} may have {MAX_DETAIL_LENGTH} characters")
        if any(unicodedata.category(c) == "Cc" for c in text):
            raise Refusal("bad_request", f"the {label} {text[:40]!r} has a control character")
    return Details(*texts)
