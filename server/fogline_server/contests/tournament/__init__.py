"""Tournaments: entrants, pairings, scheduling and standings."""
