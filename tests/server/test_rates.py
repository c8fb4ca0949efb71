import pytest

from fogline_server.errors import Refusal
from fogline_server.rates import RateLimiter


def test_a_burst_is_spent_and_comes_back_with_time():
    now = 100.0
    rate = RateLimiter("knocks", burst=3, per_second=0.5, clock=lambda: now)

    def allowed(key):
        count = 0
        with pytest.raises(Refusal, match="too many knocks; wait 2 s"):
            for _ in range(10):
                rate.spend(key)
                count += 1
        return count

    assert (allowed("ada"), allowed("bob")) == (3, 3)
    now += 4
    assert allowed("ada") == 2
    now += 1000
    assert allowed("ada") == 3
