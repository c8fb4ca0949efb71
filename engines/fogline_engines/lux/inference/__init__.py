"""What a seat can work out from its own views. Features, house bots and the page all read it."""
