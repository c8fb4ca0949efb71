"""The rules of Dou Dizhu."""
