"""Playing a seat through a bot's process, in each of the protocols."""
