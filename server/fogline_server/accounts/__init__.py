"""Players, and the tokens, passwords and sessions that identify them."""
