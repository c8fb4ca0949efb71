"""Lobbies, the referee, clocks, the host that drives referees, and replays."""
