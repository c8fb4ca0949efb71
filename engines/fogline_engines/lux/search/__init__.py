"""Whole episodes that fit what one seat has seen, for bots that search."""
