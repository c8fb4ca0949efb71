"""Stage's house bots."""
