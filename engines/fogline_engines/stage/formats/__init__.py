"""Stage in files that people or other programs read and write."""
