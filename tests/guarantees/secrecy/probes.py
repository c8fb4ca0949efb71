"""All that a seat or a spectator can try, on the socket and on every route."""

import json
import re
from itertools import product

from fogline_server.matches.commands import FROM_CLIENTS
from tests.guarantees.in_process import FAR_OFF_TURN

JUNK = (True, -1, 0.5, 2**40, "?", [[[]]], {"no such field": 1})
#: These would cost the caller its token, so they come last.
_TOKEN_ROUTES = "/api/v1/bots/"


def messages(match, seats, turn, guesses, questions):
    """None is a move, and the last leaves the sender watching. `turn` is the sender's latest."""
    number, legal = turn.get("turn", 0), turn.get("legal", [])
    beside = {action + offset for action in legal[:: 1 + len(legal) // 6] for offset in (-1, 1)}
    illegal = (*JUNK, *sorted(beside - set(legal)), *guesses)
    tries = {
        "act": [
            *({"turn": number, "action": action} for action in illegal),
            *({"turn": other, "action": -1} for other in (number - 1, number + 1, FAR_OFF_TURN)),
        ],
        "ask": [
            *({"question": question} for question in (*questions, "anything")),
            {"to": "text", "question": "turn"},
            *({"to": "text", "question": {"read": json.dumps(it)}} for it in ("?", *guesses[:2])),
        ],
        "notes": [{"turn": number, "text": "its own"}, {"turn": number, "marks": [{}]}],
        "unwatch": [{}],
        "watch": [{"viewer": viewer} for viewer in (*range(seats + 1), "full", "public", None)],
        "resign": [],  # it ends the match, and then there are no secrets
    }
    assert tries.keys() == FROM_CLIENTS.keys()
    return [(kind, {"match": match, **fields}) for kind in tries for fields in tries[kind]]


def requests(openapi, values, *, writing):
    """Each operation of the document, with each of `values` for the parameters of those names.

    A route is left out while a parameter of its path has no values yet.
    """
    for path in sorted(openapi["paths"], key=lambda path: path.startswith(_TOKEN_ROUTES)):
        for method, operation in openapi["paths"][path].items():
            if (method != "get") != writing:
                continue
            names = re.findall(r"{(\w+)}", path)
            choices = {
                each["name"]: each["schema"].get("enum") or values.get(each["name"])
                for each in operation.get("parameters", ())
            }
            assert all(choices[name] is not None for name in names), f"give values for {path}"
            queries = [{n: value} for n in choices if n not in names for value in choices[n] or ()]
            if "text" in choices:
                queries += [
                    {"viewer": it, "text": True, "deduced": True} for it in choices["viewer"]
                ]
            for filling in product(*(choices[name] for name in names)):
                url = path.format(**dict(zip(names, filling, strict=True)))
                for query, body in product([{}, *queries], _bodies(openapi, operation, values)):
                    yield method.upper(), url, {"params": query, "json": body}


def _bodies(openapi, operation, values):
    """The required fields, and a guess at a setup wherever one is taken."""
    model = re.search(r"schemas/(\w+)", str(operation.get("requestBody")))
    if model is None:
        return [None]
    schema = openapi["components"]["schemas"][model[1]]
    fields = [n for n in schema["properties"] if n in (*schema.get("required", ()), "setup")]
    fillings = product(*(values.get(name) or ["anything"] for name in fields))
    return [dict(zip(fields, filling, strict=True)) for filling in fillings]
