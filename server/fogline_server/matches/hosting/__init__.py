"""Running referees: their log, their clocks, and the connections to them."""
