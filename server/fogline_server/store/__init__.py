"""Tables and queries. Each query takes a connection, so callers choose the transaction."""

from fogline_server.store import contest_tables  # noqa: F401 (completes the schema's metadata)
