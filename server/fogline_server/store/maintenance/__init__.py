"""Deleting players, matches and contests, and copying the database."""
