"""What a seat can tell of the hidden cards, and guesses at the rest."""
