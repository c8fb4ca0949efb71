"""The rules of Lux. Start with `step.py`, which lists them in the order of a step."""
