"""Lux's house bots."""
