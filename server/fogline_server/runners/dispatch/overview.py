"""Runners, their slots and the queue, as the organizer and the metrics see them."""

from collections import Counter
from datetime import datetime
from typing import get_args

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server import metrics
from fogline_server.runners.dispatch.slots import responsive_instances
from fogline_server.runners.protocol import Environment, Purpose
from fogline_server.store import lobbies
from fogline_server.store.contests import tournaments
from fogline_server.store.runners import assignments, runners, seats
from fogline_server.store.submissions import submissions, uploaded_bots


class RunnerStatus(BaseModel):
    name: str
    created_at: datetime
    #: Those that are connected, which the next two add up.
    instances: int
    slots: int
    busy: int
    environment: Environment | None


class HeldMatch(BaseModel):
    match: str
    purpose: Purpose
    #: None while it waits for another runner to take it over.
    runner: str | None
    bots: list[str]


class Overview(BaseModel):
    runners: list[RunnerStatus]
    matches: list[HeldMatch]
    #: Submissions to check, pairings to play, lobbies to start, and bots that rest on a ladder.
    queue: dict[Purpose, int]


def overview(connection: sa.Connection) -> Overview:
    connected = responsive_instances(connection)
    statuses = []
    for runner in runners.everyone(connection):
        own = [each for each in connected if each["runner"] == runner["name"]]
        totals = {key: sum(each[key] for each in own) for key in ("slots", "busy")}
        statuses.append(RunnerStatus.model_validate({**runner, **totals, "instances": len(own)}))
    names = {each["id"]: each["runner"] for each in runners.all_instances(connection)}
    held = {
        each["match_id"]: HeldMatch(
            match=each["match_id"],
            purpose=each["purpose"],
            runner=names.get(each["instance"]),
            bots=[],
        )
        for each in assignments.everyone(connection)
    }
    for seat in seats.of_matches(connection, held):
        held[seat["match_id"]].bots.append(seat["bot"])
    playing_ladders = sum(len(each.bots) for each in held.values() if each.purpose == "ladder")
    queue: dict[Purpose, int] = {
        "check": submissions.count(connection, "queued"),
        "tournament": sum(
            each["paired"] - each["decided"] - each["playing"]
            for each in tournaments.running_uploads(connection)
        ),
        "friendly": len(lobbies.awaiting_runner(connection)),
        "ladder": max(
            sum(uploaded_bots.count_on_ladders(connection).values()) - playing_ladders, 0
        ),
    }
    return Overview(runners=statuses, matches=list(held.values()), queue=queue)


def update_metrics(connection: sa.Connection) -> None:
    """They are of the whole site, so each node reads them from the database when it is asked."""
    site = overview(connection)
    metrics.RUNNERS.set(sum(runner.instances for runner in site.runners))
    metrics.RUNNER_SLOTS.set(sum(runner.slots for runner in site.runners))
    busy = Counter(each.purpose for each in site.matches if each.runner)
    for purpose in get_args(Purpose):
        metrics.BUSY_SLOTS.labels(purpose).set(busy[purpose])
        metrics.RUNNER_QUEUE.labels(purpose).set(site.queue[purpose])


def common_environment(connection: sa.Connection) -> Environment | None:
    """What a bot can count on, whichever runner it gets. Those that are connected decide."""
    known = [each for each in runners.everyone(connection) if each["environment"]]
    connected = {each["runner"] for each in responsive_instances(connection)}
    deciding = [each for each in known if each["name"] in connected] or known
    if not deciding:
        return None
    environments = [each["environment"] for each in deciding]

    def common(part: str) -> dict[str, list[object]]:
        shared = set.intersection(*(set(each[part]) for each in environments))
        return {name: [each[part][name] for each in environments] for name in sorted(shared)}

    def versions(part: str) -> dict[str, str]:
        found = common(part).items()
        return {name: " or ".join(sorted(set(map(str, each)))) for name, each in found}

    limits = {name: min(each["limits"][name] for each in environments) for name in common("limits")}
    return Environment.model_construct(
        languages=versions("languages"), libraries=versions("libraries"), limits=limits
    )
