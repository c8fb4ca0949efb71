"""Hexwar's house bots."""
