"""Which bot is stronger: paired matches, and what can be concluded from them."""
