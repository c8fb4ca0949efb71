"""Ladders: a queue of players for each game, and their ratings."""
