"""What a node fails to send or to receive. All is counted, and a little is logged."""

import logging
import math
import time
from collections import Counter

import prometheus_client

log = logging.getLogger("fogline")

LOG_INTERVAL_S = 10


class Losses:
    def __init__(self, metric: prometheus_client.Counter, what: str) -> None:
        self._metric, self._what = metric, what
        self._unlogged: Counter[str] = Counter()
        self._logged_at = -math.inf

    def add(self, cause: str, detail: object = "") -> None:
        """`detail` must hold nothing of the message, which may be a seat's view."""
        self._metric.labels(cause).inc()
        self._unlogged[cause] += 1
        if (now := time.monotonic()) - self._logged_at >= LOG_INTERVAL_S:
            counts = ", ".join(f"{count} for {each}" for each, count in self._unlogged.items())
            log.warning("%s: %s%s", self._what, counts, f" ({detail})" if detail else "")
            self._unlogged.clear()
            self._logged_at = now
