"""The table and the queries of bots' notes."""
