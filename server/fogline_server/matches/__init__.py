"""Matches, from their lobby to their replay: the referee, the host that runs it, the archive."""
