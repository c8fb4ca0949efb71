"""Pennies for training."""
