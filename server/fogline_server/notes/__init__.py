"""Bots' notes: taken from sockets, stored for their authors, and saved beside replay files."""
