"""The rules of Lux."""
