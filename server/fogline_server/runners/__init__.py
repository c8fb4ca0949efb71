"""Running bots: from what a user names to a process that plays a seat."""
