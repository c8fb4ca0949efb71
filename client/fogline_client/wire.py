"""Messages as bytes: JSON, or MessagePack with arrays as raw bytes."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

import msgpack

# NumPy and orjson are imported at first use, since a small bot's process needs neither.
if TYPE_CHECKING:
    import numpy as np

Message: TypeAlias = dict[str, Any]

API_PREFIX = "/api/v1"
MSGPACK_SUBPROTOCOL = "fogline.msgpack"
MSGPACK_MEDIA_TYPE = "application/msgpack"
#: The header in which a runner proves itself, beside the token of the bot that it runs.
RUNNER_HEADER = "Fogline-Runner"
#: In the answer to a socket's handshake, from a server that takes `notes`.
NOTES_HEADER = "Fogline-Notes"
#: The most bytes that the server reads as one message or request body.
LARGEST_MESSAGE = 2**20
#: Error codes after which the server closes the connection for good, with their close codes.
FINAL_ERRORS = {"replaced": 4001, "revoked": 4002}
VERSION_RULE = "a version is up to 40 letters and digits, with . + - _ or spaces after the first"

_ARRAY = 1
_ARRAY_RULE = "an array is [dtype, shape, bytes], with a dtype of booleans or numbers"
_ARRAY_TYPES_CACHED = 256
_MAX_EMPTY_ROWS = 65_536


def to_json(data: object) -> bytes:
    import orjson

    return orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY)


def to_msgpack(data: object) -> bytes:
    packed: bytes = msgpack.packb(data, default=_pack_array, buf_size=8192)
    return packed


def from_msgpack(packed: bytes | memoryview) -> Any:
    """Raises ValueError for bytes that are not MessagePack, or hold a malformed array."""
    room = len(packed) + _MAX_EMPTY_ROWS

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
    import numpy as np

    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
        data = b"".join((_head(value.dtype, value.shape), np.ascontiguousarray(value).data))
        return msgpack.ExtType._make((_ARRAY, data))
    if hasattr(value, "tolist"):  # NumPy scalars, and PyTorch's and JAX's arrays
        return value.tolist()
    raise TypeError(f"cannot send {type(value).__name__} {repr(value)[:40]}")


@lru_cache(_ARRAY_TYPES_CACHED)
def _head(dtype: "np.dtype[Any]", shape: tuple[int, ...]) -> bytes:
    """All of a packed `[dtype, shape, bytes]` that comes before the values."""
    size = dtype.itemsize * math.prod(shape)
    packed: bytes = msgpack.packb([dtype.str, shape, bytes(size)])
    return packed[: len(packed) - size]


def _unpack_array(code: int, packed: bytes) -> Any:
    import numpy as np

    if code != _ARRAY:
        raise ValueError(f"unknown extension type {code}")
    try:
        name, shape, data = msgpack.unpackb(packed, use_list=False)
        sent, native = _dtypes(name, *shape)
        return np.frombuffer(data, sent).reshape(shape).astype(native)  # a copy, to be written to
    except TypeError:
        raise ValueError(_ARRAY_RULE) from None


@lru_cache(_ARRAY_TYPES_CACHED, typed=True)
def _dtypes(name: object, *shape: object) -> "tuple[np.dtype[Any], np.dtype[Any]]":
    """Of a sound array: as it was sent, and in this machine's byte order."""
    import numpy as np

    numeric = type(name) is str and len(name) == 3 and name[1] in "biuf"
    if not numeric or len(shape) > 8 or not all(type(n) is int and n >= 0 for n in shape):
        raise ValueError(_ARRAY_RULE)
    sent = np.dtype(str(name))
    return sent, sent.newbyteorder("=")
