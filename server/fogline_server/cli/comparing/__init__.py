"""The commands that compare bots."""
