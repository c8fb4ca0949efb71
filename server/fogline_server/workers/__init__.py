"""Work beside the event loop: supervised background tasks, and heavy jobs shared fairly."""
