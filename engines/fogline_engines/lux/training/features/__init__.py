"""A seat's knowledge as a network's input, turned so that both seats play from (0, 0)."""
