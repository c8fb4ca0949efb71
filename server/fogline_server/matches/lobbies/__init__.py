"""Lobbies, where players gather until a match can start."""
