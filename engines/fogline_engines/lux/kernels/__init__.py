"""How the rules run fast: their phases, the split over lanes, and the layout of memory."""
