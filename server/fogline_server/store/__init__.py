"""Tables and queries. Each query takes a connection, so callers choose the transaction."""

import fogline_server.store.contests.tables  # noqa: F401 (completes the schema's metadata)
