"""The commands that start a bot and pack it."""
