"""The commands about uploaded bots: for their authors, and for the organizer."""
