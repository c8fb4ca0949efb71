"""Which of two bots is stronger: paired games, and what can be concluded from them."""
