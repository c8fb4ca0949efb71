"""`fogline runner`: it takes uploaded bots' matches from a server, and plays them in sandboxes."""
