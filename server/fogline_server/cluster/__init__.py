"""Several nodes as one site: NATS carries the messages and hands out the matches."""
