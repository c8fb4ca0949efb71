"""From the bots that were typed to a league's entrants, each with a name and a hash of its own."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson

from fogline_engines import Game
from fogline_server.duels.pairs import COPY, Duellist
from fogline_server.runners.bots import open_bot
from fogline_server.runners.options import options_for_command
from fogline_server.runners.programs.models import model_settings
from fogline_server.runners.programs.sources import bot_hash
from fogline_server.runners.programs.spec import HOUSE, LLM, bot_label, parse_spec


def names_for(specs: Sequence[str]) -> list[str]:
    """Bots with one label, as in v1/bot.py and v2/bot.py, go by what was typed."""
    labels = {spec: bot_label(spec) for spec in specs}
    shared = Counter(labels.values())
    return _numbered(labels[spec] if shared[labels[spec]] == 1 else spec for spec in specs)


async def open_entrants(
    opened: AsyncExitStack,
    game: Game[Any],
    specs: Sequence[str],
    setups: Sequence[Any],
    keep: Path | None,
    *,
    sandbox: bool,
) -> dict[str, Duellist]:
    """By hash. Two copies of one bot are two entrants."""
    # What the bots print must not mix with the result.
    options = await options_for_command(specs, game.name, sandbox=sandbox, stdout=2)
    duellists, hashes = [], []
    for spec, name, setup in zip(specs, names_for(specs), setups, strict=True):
        if spec.startswith(HOUSE):
            game.house_bot(spec.removeprefix(HOUSE))
            duellists.append(Duellist(name, None, setup))
            own = f"{spec} of {version('fogline')}"
        else:
            factory = await opened.enter_async_context(open_bot(spec, options))
            duellists.append(Duellist(name, factory, setup))
            # After its build, or the next run would find other files.
            own = _hash_of(spec, keep)
        both = orjson.dumps([own, setup], option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY)
        hashes.append(hashlib.sha256(both).hexdigest()[:16])
    return dict(zip(_numbered(hashes), duellists, strict=True))


def _hash_of(spec: str, keep: Path | None) -> str:
    if not spec.startswith(LLM):
        return bot_hash(parse_spec(spec), [keep] if keep else [])
    # How long its endpoint is waited for changes no move. The prompts come with the version.
    settings = model_settings(spec).model_dump_json(exclude={"timeout_s", "patience_s"})
    return f"{settings} of {version('fogline')}"


def _numbered(texts: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    numbered = []
    for text in texts:
        seen[text] += 1
        numbered.append(text if seen[text] == 1 else f"{text}{COPY}{seen[text]}")
    return numbered
