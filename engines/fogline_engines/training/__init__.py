"""Batches, series and encoders: many episodes at once, as arrays."""
