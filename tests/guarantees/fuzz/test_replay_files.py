"""A damaged or forged replay file is refused with a cause, or else opens whole."""

import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogline_server.matches.replays.file import BadReplay, read_replay
from tests.fuzzing import FUZZ, effort
from tests.guarantees.fuzz.support import damage
from tests.harness import ADMIN_TOKEN
from tests.server.matches.test_replay import edited
from tests.stored.releases import RELEASES

pytestmark = FUZZ
#: Short matches, so that the fuzz spends its time on the reader.
FILES = sorted(RELEASES[-1].glob("*-resigned.fogline"))


@pytest.mark.slow_except("pennies")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_forgery_with_a_fresh_checksum(server, path):
    @effort(60)
    @given(st.data())
    def forge(data):
        def edit(document):
            for _ in range(data.draw(st.integers(1, 2))):
                part = document[data.draw(st.sampled_from(["match", "records"]))]
                damage(data, part or document)

        file = edited(path.read_bytes(), edit)
        try:
            read_replay(file)
        except BadReplay:
            return
        opened = server.request("POST", "/replays", ADMIN_TOKEN, content=file.getvalue())
        match = opened.raise_for_status().json()["id"]
        for route in ("frames?viewer=0", "moves", "replay"):
            assert (
                server.request("GET", f"/matches/{match}/{route}", ADMIN_TOKEN).status_code == 200
            )

    forge()


@effort(100)
@given(st.integers(0, 5000), st.integers(0, 50), st.binary(max_size=8))
def test_any_bytes_put_in_place_of_others(start, length, noise):
    file = FILES[0].read_bytes()
    start %= len(file)
    with suppress(BadReplay):
        found = read_replay(io.BytesIO(file[:start] + noise + file[start + length :]))
        assert found.records == read_replay(io.BytesIO(file)).records
