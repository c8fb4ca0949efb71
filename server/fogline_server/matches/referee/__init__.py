"""One match as a state machine, with no I/O."""
