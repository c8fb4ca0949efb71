"""The `fogline` command, with faults that a test can set off while secrets are in hand."""

import warnings

from fogline_engines.pennies.game import PenniesState
from fogline_server.accounts.people import People
from fogline_server.cli import app

UNLUCKY_ROUNDS = 13


def apply(state, actions, sound=PenniesState.apply):
    if state.view("public")["rounds"] == UNLUCKY_ROUNDS:
        warnings.warn("a planted\nwarning", stacklevel=1)
        raise RuntimeError("a planted fault\nin an engine")
    sound(state, actions)


async def sign_in(people, typed, password, address, sound=People.sign_in):
    if typed == "fault":
        raise RuntimeError("a planted fault in a route")
    return await sound(people, typed, password, address)


if __name__ == "__main__":
    PenniesState.apply, People.sign_in = apply, sign_in
    app()
