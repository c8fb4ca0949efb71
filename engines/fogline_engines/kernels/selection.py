"""Choosing a device by name."""

from fogline_engines.errors import BadConfig
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Device


def open_device(name: str, threads: int = 1) -> Device:
    """Raises DeviceUnavailable rather than fall back to another device."""
    if name == "cpu":
        return Cpu(threads)
    if name != "cuda":
        raise BadConfig(f"a device is 'cpu' or 'cuda', not {repr(name)[:40]}")
    if threads != 1:
        raise BadConfig("threads are for the device 'cpu'; leave them out with 'cuda'")
    from fogline_engines.kernels.gpu import Gpu

    return Gpu()
