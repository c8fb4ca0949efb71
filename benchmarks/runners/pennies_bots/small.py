"""As little as a bot can be."""

from fogline_client import Bot


class Small(Bot):
    def act(self, turn):
        return turn.legal[0]
