"""Hexwar for training."""
