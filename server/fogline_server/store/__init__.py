"""Tables and queries. Each query takes a connection, so callers choose the transaction."""
