"""Dou Dizhu for training."""
