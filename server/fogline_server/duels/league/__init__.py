"""Ranking many bots, by playing the pairings that tell most about their order."""
