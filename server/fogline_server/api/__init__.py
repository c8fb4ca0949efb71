"""HTTP routes and sockets: parse, authorise, delegate."""
