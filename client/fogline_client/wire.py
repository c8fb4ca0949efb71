"""Messages as bytes: JSON, or MessagePack with arrays as raw bytes."""

import math
from typing import Any, TypeAlias

import msgpack
import numpy as np
import orjson

Message: TypeAlias = dict[str, Any]

API_PREFIX = "/api/v1"
MSGPACK_SUBPROTOCOL = "fogline.msgpack"
MSGPACK_MEDIA_TYPE = "application/msgpack"
#: The most bytes that the server reads as one message or request body.
LARGEST_MESSAGE = 2**20
#: Error codes after which the server closes the connection for good, with their close codes.
FINAL_ERRORS = {"replaced": 4001, "revoked": 4002}
VERSION_RULE = "a version is up to 40 letters and digits, with . + - _ or spaces after the first"

_ARRAY = 1
_MOST_EMPTY_ROWS = 65_536


def to_json(data: object) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY)


def to_msgpack(data: object) -> bytes:
    packed: bytes = msgpack.packb(data, default=_pack_array)
    return packed


def from_msgpack(packed: bytes) -> Any:
    """Raises ValueError for bytes that are not MessagePack, or hold a malformed array."""
    room = len(packed) + _MOST_EMPTY_ROWS

    def unpack_array(code: int, data: bytes) -> Any:
        nonlocal room
        array = _unpack_array(code, data)
        # Empty arrays could otherwise claim a billion rows for the price of a few bytes.
        room -= array.size or math.prod(size or 1 for size in array.shape)
        if room < 0:
            raise ValueError("its arrays have too many empty rows")
        return array

    return msgpack.unpackb(packed, ext_hook=unpack_array)


def _pack_array(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
        parts = [value.dtype.str, value.shape, value.tobytes()]
        return msgpack.ExtType(_ARRAY, msgpack.packb(parts))
    if hasattr(value, "tolist"):  # NumPy scalars, and PyTorch's and JAX's arrays
        return value.tolist()
    raise TypeError(f"cannot send {type(value).__name__} {repr(value)[:40]}")


def _unpack_array(code: int, packed: bytes) -> Any:
    if code != _ARRAY:
        raise ValueError(f"unknown extension type {code}")
    match msgpack.unpackb(packed):
        case [str(dtype), [*shape], bytes(data)] if _is_sound(dtype, shape):
            try:
                array = np.frombuffer(data, dtype).reshape(shape)
            except TypeError:
                raise ValueError(f"unknown dtype {dtype}") from None
            return array.astype(array.dtype.newbyteorder("="))  # a copy, which may be written to
    raise ValueError("an array is [dtype, shape, bytes], of booleans or numbers")


def _is_sound(dtype: str, shape: list[Any]) -> bool:
    return (
        len(dtype) == 3
        and dtype[1] in "biuf"
        and len(shape) <= 8
        and all(type(size) is int and size >= 0 for size in shape)
    )
