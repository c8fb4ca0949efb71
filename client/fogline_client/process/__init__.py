"""What runs inside a Python bot's own process. It starts once a match, so it imports little."""
