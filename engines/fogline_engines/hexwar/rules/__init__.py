"""The rules of Hexwar."""
