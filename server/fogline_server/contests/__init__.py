"""Ladders and tournaments: who plays whom, and what the results add up to."""
