"""The server's messages. It builds them without models, for speed; a test holds it to these."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, create_model

from fogline_engines import Clock, Viewer
from fogline_server.errors import Code
from fogline_server.matches.lobbies.lobby import PublicLobby
from fogline_server.matches.model import Result


def _message(**fields) -> type[BaseModel]:
    """A field is a type, or a type and `None` if it may be left out."""
    return create_model("Message", __config__=ConfigDict(extra="forbid"), type=str, **fields)


_FRAME = {"match": str, "viewer": Viewer, "frame": int, "view": dict[str, Any]}
_ID = int | str

FROM_SERVER = {
    "welcome": _message(player=str | None, matches=list[str]),
    "start": _message(
        match=str,
        game=str,
        rules_version=int,
        seat=int | None,
        players=list[str],
        config=dict[str, Any],
        clock=Clock | None,
        seed_hash=str,
        seed_chosen=bool,
        games=(int, None),
        seats=(list[int], None),
        configs=(Any, None),
    ),
    "turn": _message(**_FRAME, turn=int, legal=(list[int], None), move_ms=int, bank_ms=int),
    "view": _message(**_FRAME),
    "end": _message(**_FRAME, result=Result, seed=str | None),
    "lobby": create_model("Lobby", __base__=PublicLobby, type=str, games=(int, None)),
    "tournament": _message(tournament=str, name=str, message=str),
    "answer": _message(match=str, id=_ID | None, answer=Any),
    "ack": _message(id=_ID),
    "error": _message(
        code=Code | Literal["replaced", "revoked"],
        message=str,
        match=(str, None),
        turn=(int, None),
        id=(_ID, None),
    ),
}
