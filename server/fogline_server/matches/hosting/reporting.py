"""What the server's metrics and event log show of matches coming and going."""

import logging

from fogline_server import metrics
from fogline_server.matches.model import Match, Result

events = logging.getLogger("fogline.matches")


def match_opened() -> None:
    metrics.LIVE_MATCHES.inc()


def match_closed() -> None:
    metrics.LIVE_MATCHES.dec()


def match_ended(match: Match, result: Result) -> None:
    facts = {"match": match.id, "game": match.game, "reason": result.reason}
    events.info("match %(match)s of %(game)s ended: %(reason)s", facts, extra=facts)
    metrics.ENDED_MATCHES.labels(match.game, result.reason).inc()
