"""A seat's view as Markdown, for language models."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from fogline_engines.core.contract import View

_SECTIONS = {
    "my_agents": "myUnitsID",
    "ally_agents": "allyUnitsID",
    "enemy_agents": "hostileUnitsID",
}


def format_agents(view: View, ids: Iterable[object] | None = None) -> str:
    """A section for each unit: by default, the team's own. Hidden and unknown ids are left out."""
    cards = {card["agent_id"]: card for card in (*view["units"], *view["enemies"])}
    if ids is None:
        ids = _everyone(view)["myUnitsID"]
    elif isinstance(ids, str):
        ids = [ids]
    wanted = dict.fromkeys(map(str, ids))
    return "\n".join(_section(cards[agent_id]) for agent_id in wanted if agent_id in cards)


def format_battlefield(view: View, sector: Mapping[str, Any] | None = None) -> str:
    """`sector` has `sectorName`, `myUnitsID`, `allyUnitsID` and `hostileUnitsID`.

    Without one, the briefing covers every unit in view.
    """
    if sector is None:
        sector = _everyone(view)
    parts = [f"# battlefield_name\n{_as_text(sector.get('sectorName', ''))}\n"]
    for heading, key in _SECTIONS.items():
        parts.append(f"# {heading}\n{format_agents(view, sector.get(key) or ())}")
    return "\n".join(parts)


def _everyone(view: View) -> dict[str, Any]:
    team = view["team_id"]
    return {
        "sectorName": "whole map",
        "myUnitsID": [card["agent_id"] for card in view["units"] if card["team_id"] == team],
        "allyUnitsID": [card["agent_id"] for card in view["units"] if card["team_id"] != team],
        "hostileUnitsID": [card["agent_id"] for card in view["enemies"]],
    }


def _section(card: Mapping[str, Any]) -> str:
    fields = [f"- {name}: {_as_text(value)}\n" for name, value in card.items() if value is not None]
    return f"## {_as_text(card['agent_id'])}\n{''.join(fields)}"


def _as_text(value: object) -> str:
    """On one line, and with nothing that Markdown would take for a heading, a tag or a link."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\\`*<#]|(?<=\])\(", r"\\\g<0>", " ".join(text.split()))
