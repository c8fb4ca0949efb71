"""The `expert` house bot. `turn.py` gives the order in which the other files take part."""
