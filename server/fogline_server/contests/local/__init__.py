"""The organizer's side of a tournament: its file, and running its local bots."""
