"""Runners, the matches that they are given, and what they report."""
