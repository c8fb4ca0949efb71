"""What can go wrong between a bot and its server."""


class ClientError(Exception):
    """The root of the SDK's errors."""


class Unreachable(ClientError):
    """No Fogline server answers at that address."""


class Refused(ClientError):
    """The server said no. `code` is the protocol's word for why."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
