"""Tables and queries of ladders and tournaments."""
