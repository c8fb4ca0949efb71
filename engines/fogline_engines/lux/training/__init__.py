"""Lux for training."""
