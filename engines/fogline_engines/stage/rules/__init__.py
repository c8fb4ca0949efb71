"""The rules of Stage."""
