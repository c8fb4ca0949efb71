"""Bots that are handed in: uploads, their limits, and what their authors may read."""
