"""The rules of Pennies."""
