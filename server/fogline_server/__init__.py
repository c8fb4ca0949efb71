"""The Fogline server and the `fogline` command."""
