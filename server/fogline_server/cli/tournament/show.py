"""A tournament's progress and standings, in a terminal."""

from collections import defaultdict
from datetime import UTC, datetime

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from fogline_client.wire import Message
from fogline_server.cli.output import local_time, say
from fogline_server.matches.verdicts import in_words
from fogline_server.text import printable

_NAMES_SHOWN = 8
_HEADINGS = {"head_to_head": "H2H", "sonneborn_berger": "S-B", "stage": "Reached"}
_RULINGS = {"void": "Voided", "replay": "Replayed", "disqualify": "Disqualified"}


def headline(tournament: Message) -> str:
    kind = tournament["format"].replace("_", " ")
    return printable(
        f"{tournament['name']} ({tournament['game']}, {kind}, {tournament['entered']} entrants)"
    )


def uploaded_entrants(tournament: Message) -> list[Message]:
    return [entrant for entrant in tournament["entrants"] if entrant["kind"] == "uploaded"]


def progress(tournament: Message) -> str:
    """Where it stands, and whom it waits for."""
    if tournament["status"] == "scheduled":
        parts = [*_hand_ins(tournament), _awaited(tournament)]
    else:
        count = f"{tournament['decided']} of {tournament['paired']}"
        parts = [f"{tournament['status'].capitalize()}: {count} matches decided"]
        if tournament["ended_at"] is None and not tournament["paired"]:
            parts = [f"{tournament['status'].capitalize()}: it has just started"]
        elif tournament["ended_at"] is None:
            parts[0] += ", {playing} under way, round {round} of {rounds}".format_map(tournament)
            parts[0] += " of the knockout" * (tournament.get("stage") == 2)
    by_problem = defaultdict(list)
    for entrant in tournament["entrants"]:
        if entrant["problem"]:
            by_problem[entrant["problem"]].append(entrant["name"])
    for problem, names in by_problem.items():
        more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
        parts.append(f"{problem.capitalize()}: {', '.join(names[:_NAMES_SHOWN])}{more}")
    if held := ", ".join(map(str, tournament["held"])):
        parts.append(f"Aborted too often, to replay or void: pairing {held}")
    return ". ".join(parts) + "."


def _hand_ins(tournament: Message) -> list[str]:
    if not (uploaded := uploaded_entrants(tournament)):
        return []
    passed = sum(bool((entrant["hand_in"] or {}).get("number")) for entrant in uploaded)
    parts = [f"{passed} of {len(uploaded)} have handed in a bot that passed"]
    if deadline := tournament["terms"]["deadline"]:
        tense = "is" if datetime.fromisoformat(deadline) > datetime.now(UTC) else "was"
        parts.append(f"The deadline {tense} {local_time(deadline)}")
    return parts + [
        f"{entrant['name']} has until {local_time(entrant['extension'])}"
        for entrant in uploaded
        if entrant["extension"]
    ]


def _awaited(tournament: Message) -> str:
    seats = tournament["terms"]["seats"]
    staying = [entrant for entrant in tournament["entrants"] if not entrant["withdrawn"]]
    if len(staying) < seats:
        return f"Needs at least {seats} entrants"
    hand_ins = [entrant["hand_in"] for entrant in staying if entrant.get("hand_in")]
    if len(staying) - sum(each["frozen"] and not each["number"] for each in hand_ins) < seats:
        return f"Too few can play, as it takes {seats}; move the deadline, or cancel it"
    if tournament["start"] == "when_ready":
        has_deadline = tournament["terms"].get("deadline")
        return f"Starts when {'every hand-in is frozen' if has_deadline else 'everyone is ready'}"
    if tournament["start"] == "manual":
        return f"Starts on `fogline tournament start {tournament['id']}`"
    return f"Starts at {local_time(tournament['start'])}"


def failed_checks(tournament: Message) -> dict[str, str]:
    """By the check's match."""
    return {
        check["match"]: printable(
            f"{entrant['name']} failed the entry check. {check['message']}{_verdict(entrant)}"
        )
        for entrant in tournament["entrants"]
        if (check := entrant["check"]) and check["status"] == "failed"
    }


def _verdict(entrant: Message) -> str:
    if not (failure := entrant.get("failure")):
        return ""
    detail = f" It {failure['detail']}" if failure["detail"] else ""
    return f" Verdict: {in_words(failure['verdict'])}.{detail}"


def show_standings(tournament: Message, table: Message) -> None:
    groups = table.get("groups", [])
    for number, rows in enumerate(groups, 1):
        say(f"Group {number}" if len(groups) > 1 else "First stage")
        _show_rows(rows, table["group_ranking"])
    if groups:
        say(f"Ordered by {_terms(table['group_ranking'])}.")
    for matchup in (each for in_round in table["bracket"] or () for each in in_round):
        if matchup.get("explanation"):
            (loser,) = set(matchup["entrants"]) - {matchup["winner"]}
            outcome = f"{matchup['winner']} beat {loser} (best of {matchup['best_of']})"
            say(printable(f"{matchup['round_name']}: {outcome}. {matchup['explanation']}."))
    if table["bracket"] or not groups:
        _show_rows(table["standings"], table["ranking"])
        say(f"Ordered by {_terms(table['ranking'])}.")
    say("Elo is against the field's mean. 95% is its interval, and Ranks the likely true places.")
    for each in tournament.get("corrections", ()):
        names, number = ", ".join(each["entrants"]), each["pairing"]
        what = names if number is None else f"pairing {number} ({names})"
        say(printable(f"{_RULINGS[each['action']]} {what}: {each['reason']}"))


def _show_rows(rows: list[Message], ranking: list[str]) -> None:
    terms = [_HEADINGS.get(term, term.capitalize()) for term in ranking]
    baselines = [f"vs {name}" for name in rows[0].get("baselines", ())] if rows else []
    headings = (*terms, "W-D-L", *baselines, "Elo", "95%", "Ranks")
    numbers = [Column(Text(heading), justify="right") for heading in headings]
    shown = Table(
        Column("#", justify="right"), "Name", *numbers, "Forfeits", box=None, pad_edge=False
    )
    left_out = [row for row in rows if row.get("left_out")]
    for row in rows[: len(rows) - len(left_out)]:
        values = {term: f"{round(value, 2):g}" for term, value in row["terms"].items()}
        if "stage" in values:
            values["stage"] = row.get("reached") or ""
        cells = ["DQ" if row.get("disqualified") else row["rank"], row["name"], *values.values()]
        for record in (row, *row.get("baselines", {}).values()):
            cells.append(f"{record['wins']}-{record['draws']}-{record['losses']}")
        cells += _strength(row["strength"])
        cells.append(
            ", ".join(f"{n} {why}" for why, n in row["causes"].items() if why != "played_out")
        )
        shown.add_row(*(Text(str(cell)) for cell in cells))
    console = Console()
    if not console.is_terminal:
        console.width = 200  # a log or a pipe should get whole rows
    console.print(shown)
    for row in left_out:
        say(printable(f"{row['rank']}  {row['name']} took no part: {row['left_out']}."))


def _terms(ranking: list[str]) -> str:
    return ", then ".join("the round reached" if t == "stage" else _term(t) for t in ranking)


def _term(term: str) -> str:
    words = "Sonneborn-Berger" if term == "sonneborn_berger" else term.replace("_", " ")
    return f"{words} ({_HEADINGS[term]})" if term in _HEADINGS else words


def _strength(strength: Message | None) -> list[str]:
    if strength is None:
        return [""] * 3
    best, worst = strength["best_rank"], strength["worst_rank"]
    margin = (strength["high"] - strength["low"]) / 2
    return [
        f"{strength['elo']:+.0f}",
        f"±{margin:.0f}",
        f"{best}-{worst}" if best < worst else str(best),
    ]
