"""Running bots' programs."""
