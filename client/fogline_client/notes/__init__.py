"""A bot's notes: what it logs, plots, marks and prints in a turn, for its authors to look at."""
