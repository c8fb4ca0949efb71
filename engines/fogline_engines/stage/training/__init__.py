"""Stage for training."""
