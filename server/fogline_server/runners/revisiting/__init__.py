"""Going back to a recorded match: running a bot through it again, and playing on from it."""
