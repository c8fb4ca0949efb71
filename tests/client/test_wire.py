import msgpack
import numpy as np
import pytest

from fogline_client import Client
from fogline_client.wire import from_msgpack, to_msgpack


@pytest.mark.parametrize(
    "array",
    [
        np.arange(6, dtype=np.int16).reshape(2, 3),
        np.arange(6).reshape(2, 3).T,
        np.arange(6, dtype=">i4"),
        np.array([True, False]),
        np.zeros((0, 3), np.float32),
    ],
)
def test_an_array_comes_back_equal_and_writable(array):
    back = from_msgpack(to_msgpack({"a": array}))["a"]
    np.testing.assert_array_equal(back, array)
    assert back.dtype.name == array.dtype.name
    assert back.flags.writeable
    assert back.dtype.isnative


def test_numpy_scalars_travel_as_numbers():
    assert from_msgpack(to_msgpack([np.int64(3), np.array(4), (np.bool(1),)])) == [3, 4, [True]]


@pytest.mark.parametrize(
    "parts",
    [
        ["|O8", [1], bytes(8)],
        ["<i3", [1], bytes(3)],
        ["<i2", [3], bytes(4)],
        ["<i2", [-1], bytes(4)],
        ["<i2", [2**40, 0], b""],
        ["<i2", 2, bytes(4)],
        7,
    ],
)
def test_a_malformed_array_is_refused(parts):
    with pytest.raises(ValueError, match=r"array|dtype"):
        from_msgpack(msgpack.packb(msgpack.ExtType(1, msgpack.packb(parts))))


@pytest.mark.parametrize(
    ("typed", "socket_url"),
    [
        ("localhost:8000", "ws://localhost:8000/api/v1/ws"),
        (" http://localhost:8000/ ", "ws://localhost:8000/api/v1/ws"),
        ("ws://localhost:8000/api/v1/ws", "ws://localhost:8000/api/v1/ws"),
        ("HTTPS://localhost/club", "wss://localhost/club/api/v1/ws"),
    ],
)
def test_an_address_may_be_typed_in_any_usual_way(typed, socket_url):
    assert Client(typed).socket_url == socket_url
