"""When the environment's proxy is used, and what is said of one that cannot be."""

from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from urllib.request import proxy_bypass

from fogline_client.errors import Unreachable


def is_direct(host: str) -> bool:
    """To a proxy, a loopback address would mean its own machine."""
    try:
        address = ip_address(host)
        is_own = address.is_loopback or address.is_unspecified
    except ValueError:
        is_own = host.removesuffix(".").rpartition(".")[2] == "localhost"
    return is_own or bool(proxy_bypass(host))


@contextmanager
def explaining_proxy_faults(host: str, *kinds: type[Exception]) -> Iterator[None]:
    """The libraries' own messages are left out, since they can hold the proxy's password."""
    try:
        yield
    except kinds:
        raise Unreachable(
            "the proxy that the environment names (all_proxy, http_proxy or https_proxy) cannot be "
            "used. It must be http://HOST:PORT, or socks5://HOST:PORT after "
            f"`pip install socksio python-socks`. To go without it, set no_proxy={host}"
        ) from None
