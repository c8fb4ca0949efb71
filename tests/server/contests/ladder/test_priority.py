"""The order in which uploaded bots get a runner's slots."""

import math
from collections import Counter
from dataclasses import replace

from fogline_server.contests.ladder.priority import Contender, table_for


def contender(name, mu=25, waited_s=10, authors=(), **facts):
    facts = {"submission": 1, "sigma": 1} | facts
    return Contender(name, frozenset((name, *authors)), mu, waited_s, **facts)


def names(table):
    return [each.name for each in table]


def test_new_and_uncertain_versions_play_most_and_nobody_starves():
    field = [contender(f"old {n}", mu=n, waited_s=n) for n in range(30)]
    field += [contender("unsure", mu=3, sigma=3), contender("far off", mu=500, sigma=0.5)]
    field.append(contender("new", waited_s=math.inf, sigma=4, provisional=True))
    tables = []
    for _ in range(600):
        table = names(table_for(max(field, key=lambda each: each.urgency), field, 2))
        tables.append(table)
        field = [replace(e, waited_s=0 if e.name in table else e.waited_s + 1) for e in field]
    played = Counter(name for table in tables for name in table)
    assert tables[0][0] == "new" and [name for name, _ in played.most_common(2)] == [
        "new",
        "unsure",
    ]
    assert all(any(each.name in table for table in tables[300:]) for each in field)


def test_opponents_are_near_in_strength_new_to_it_and_by_other_authors():
    first = replace(contender("first", authors=["ada"]), last_opponents=frozenset({"again"}))
    field = [
        first,
        contender("sibling", authors=["ada"], waited_s=99),
        contender("again", waited_s=99),
    ]
    field += [contender(f"near {n}", mu=26, waited_s=n) for n in range(3)]
    field.append(contender("far", mu=40, waited_s=999))
    assert names(table_for(first, field, 2)) == ["first", "near 2"]


def test_a_table_needs_an_uploaded_bot_and_takes_no_person_out_of_turn():
    connected = [contender(name, submission=None) for name in ("one", "two")]
    person, uploaded = contender("ada", submission=None, is_person=True), contender("up", mu=90)
    assert names(table_for(connected[0], [*connected, person], 2)) == ["one"]
    assert names(table_for(connected[0], [*connected, person, uploaded], 4)) == ["one", "up", "two"]
