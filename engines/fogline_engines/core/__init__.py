"""The game contract, its optional interfaces, chance, and finding games by name."""
