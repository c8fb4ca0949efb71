"""Series: many games between the same players, hosted as one match."""
