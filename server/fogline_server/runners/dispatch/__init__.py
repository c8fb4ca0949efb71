"""The server's side of runners: their tokens, their slots, and the matches that they hold."""
