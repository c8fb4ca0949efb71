"""Series: many matches between the same players, hosted as one."""
