"""Batches, series and encoders: many games at once, as arrays."""
