import pytest

from tests.llm.stand_in import KEY, StandIn


@pytest.fixture(scope="package")
def running_stand_in():
    with StandIn() as running:
        yield running


@pytest.fixture(autouse=True)
def stand_in(running_stand_in, monkeypatch):
    """Every test has it in its environment, so that none can reach the client's own address."""
    running_stand_in.reset()
    monkeypatch.setenv("OPENAI_BASE_URL", running_stand_in.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr("fogline_client.llm.endpoint.FIRST_PAUSE_S", 0.001)
    return running_stand_in
