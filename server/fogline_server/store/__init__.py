"""Tables and queries. Each query takes a connection, so callers choose the transaction."""

# These complete the schema's metadata.
import fogline_server.store.contests.tables
import fogline_server.store.maintenance.tables
import fogline_server.store.notes.tables
import fogline_server.store.runners.tables
import fogline_server.store.submissions.tables  # noqa: F401
