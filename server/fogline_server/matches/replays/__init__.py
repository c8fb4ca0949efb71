"""Playing a stored match again: frames and replay files."""
