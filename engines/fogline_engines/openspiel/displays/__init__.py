"""How a game is put into words. `base.py` serves any game, and the others one each."""
