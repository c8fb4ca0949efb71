"""Each release's folder, and what is read from a server both when it is made and ever after."""

import hashlib
from pathlib import Path

import orjson

from tests.harness import ADMIN_TOKEN

HERE = Path(__file__).parent
#: Oldest first.
RELEASES = sorted(
    (folder for folder in HERE.iterdir() if folder.name[0].isdigit()),
    key=lambda folder: [int(part) for part in folder.name.split(".")],
)
PASSWORD = "correct horse battery"
#: Explanations in a release's answers that are now worded otherwise, with the same meaning.
REWORDED = {
    "Points from the games among those still tied, if all of them have met.": (
        "Points from the matches among those still tied, if all of them have met."
    ),
}


def stored(release, name):
    """A release's file. A released folder never changes, so later ones go in `supplements/`."""
    path = release / name
    return path if path.exists() else HERE / "supplements" / release.name / name


def missing_from(now, then, path=""):
    """Where `now` departs from `then`. Objects may have gained fields, and nothing else."""
    if isinstance(now, dict) and isinstance(then, dict):
        for key, value in then.items():
            if key in now:
                yield from missing_from(now[key], value, f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        for number, pair in enumerate(zip(now, then, strict=True)):
            yield from missing_from(*pair, f"{path}.{number}")
    elif now != then and (then, now) not in REWORDED.items():
        yield f"{path} was {then!r:.80}, and is {now!r:.80}"


def frame_digests(server, match, viewer):
    """A digest for each field of the views, so that later views may have more fields."""
    fields, first = {}, 0
    while first is not None:
        query = {"viewer": viewer, "limit": 1000, "from": first}
        page = server.get(f"/matches/{match}/frames", ADMIN_TOKEN, **query)
        for frame in page["frames"]:
            for path, value in _leaves(frame):
                fields.setdefault(path, []).append((frame["frame"], value))
        first = page["next"]
    return {
        path: hashlib.sha256(orjson.dumps(values)).hexdigest()[:12]
        for path, values in fields.items()
    }


def _leaves(value, path=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}")
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for item in value:
            yield from _leaves(item, f"{path}[]")
    else:
        yield path, value
