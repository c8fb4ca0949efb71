"""Prometheus metrics."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

LIVE_MATCHES = Gauge("fogline_live_matches", "Matches hosted here now")
ENDED_MATCHES = Counter("fogline_ended_matches", "Matches that ended here", ["game", "reason"])
MOVES = Counter("fogline_moves", "Moves stored")
TIMEOUTS = Counter("fogline_timeouts", "Turns on which a clock ran out")
CONNECTIONS = Gauge("fogline_connections", "Open sockets")
COMMIT_SECONDS = Histogram("fogline_commit_seconds", "Time to store a group", buckets=_SECONDS)
COMMIT_FAILURES = Counter("fogline_commit_failures", "Tries at storing a group that failed")
LOOP_LAG_SECONDS = Histogram(
    "fogline_loop_lag_seconds", "How late the event loop runs a timer", buckets=_SECONDS
)
RUNNERS = Gauge("fogline_runners", "Instances of runners that are connected to the site")
RUNNER_SLOTS = Gauge("fogline_runner_slots", "The slots of those runners")
BUSY_SLOTS = Gauge("fogline_runner_slots_busy", "Slots that hold a match", ["purpose"])
RUNNER_QUEUE = Gauge("fogline_runner_queue", "What waits for a slot", ["purpose"])
TASK_FAILURES = Counter("fogline_task_failures", "Background tasks that died", ["task"])
WORKER_WAIT_SECONDS = Histogram(
    "fogline_worker_wait_seconds", "How long a job waits for a worker", ["pool"], buckets=_SECONDS
)
BUS_DROPS = Counter("fogline_bus_drops", "Messages between nodes that were dropped", ["cause"])
OFFER_FAILURES = Counter("fogline_offer_failures", "Jobs that JetStream did not take", ["cause"])
