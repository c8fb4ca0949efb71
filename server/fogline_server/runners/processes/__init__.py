"""A bot's processes: starting them, the sandbox, limits, CPU time and output."""
