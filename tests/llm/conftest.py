import pytest

from tests.llm.stand_in import KEY, StandIn


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    """Every test has one in its environment, so that none can reach the client's own address.

    It is not shared, since a request that was given up may still arrive during the next test.
    """
    with StandIn() as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setattr("fogline_client.llm.endpoint.FIRST_PAUSE_S", 0.001)
        yield running
