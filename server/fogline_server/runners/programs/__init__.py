"""What a bot's files are, and how they are to be run."""
