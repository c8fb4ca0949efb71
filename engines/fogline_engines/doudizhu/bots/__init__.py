"""Dou Dizhu's house bots."""
