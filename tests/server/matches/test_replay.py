import asyncio
import gzip
import hashlib
import io

import orjson
import pytest

from fogline_engines.core.views import plain
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.replays.file import (
    MAX_REPLAY_BYTES,
    BadReplay,
    read_replay,
    write_replay,
)
from fogline_server.matches.replays.frames import frames


@pytest.fixture(scope="module")
def played():
    proposal = Proposal(game="lux", seed="07" * 16)
    return asyncio.run(play_locally(proposal, [Participant("house:random", None)] * 2))


@pytest.fixture(scope="module")
def file(played):
    return write_replay(played)


def edited(file, edit, *, reseal=True):
    document = orjson.loads(gzip.decompress(file))
    checksum = document.pop("checksum")
    edit(document)
    if reseal:
        checksum = hashlib.sha256(orjson.dumps(document, option=orjson.OPT_SORT_KEYS)).hexdigest()
    return io.BytesIO(gzip.compress(orjson.dumps(document | {"checksum": checksum})))


def test_a_file_gives_back_the_match(played, file):
    match, records = transcript = read_replay(io.BytesIO(file))
    assert match.model_dump() == played.match.model_dump()
    assert [(r.seat, r.action, r.ms) for r in records] == [
        (r.seat, r.action, r.ms) for r in played.records
    ]
    assert plain(list(frames(transcript, 1))[300]) == plain(list(frames(played, 1))[300])


def test_a_lux_replay_of_random_bots_is_under_50_kb_with_move_times_all_over_the_place(file):
    def slow_down(document):
        for number, record in enumerate(document["records"]):
            record["ms"] = number * 7919 % 3001

    assert len(edited(file, slow_down).getvalue()) < 50_000


def freeze_seat_zero(document):
    for record in document["records"][-100:]:
        if record["seat"] == 0:
            record["action"] = [[0, 0, 0]] * 16


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (lambda d: d["match"]["result"]["ranks"].reverse(), "the result that it claims"),
        (lambda d: d["records"].pop(), "the result that it claims"),
        (freeze_seat_zero, "that it claims"),
        (lambda d: d["match"].update(seed="08" * 16), "that it claims"),
        (lambda d: d["match"].update(seed="8"), "32 hex digits"),
        (lambda d: d["records"].append(d["records"][0]), "record 1010: the match was already over"),
        (lambda d: d["records"][0].update(seat=5), "record 0: seat 5 was not to act"),
        (lambda d: d["records"][9].update(action=[1]), "record 9: "),
        (lambda d: d["records"][9].pop("ms"), "records.9.move.ms: Field required"),
        (lambda d: d["match"].update(game="chess"), "no game is called 'chess'"),
        (lambda d: d["match"].update(rules_version=77), "rules version 77"),
        (lambda d: d["match"]["players"].append("c"), "2 seats, not 3"),
        (lambda d: d["match"]["setups"].pop(), "one setup and one clock"),
        (lambda d: d["match"].update(games=2**20), "claims to be a series"),
        (lambda d: d.update(version=2), "format is version 2"),
    ],
)
def test_a_forged_file_fails_even_with_a_fresh_checksum(file, edit, complaint):
    with pytest.raises(BadReplay, match=complaint):
        read_replay(edited(file, edit))


def test_any_edit_breaks_the_checksum(file):
    with pytest.raises(BadReplay, match="checksum"):
        read_replay(
            edited(file, lambda d: d["match"]["players"].__setitem__(0, "me"), reseal=False)
        )


def test_a_file_from_before_the_view_gained_a_field_still_verifies(file):
    transcript = read_replay(edited(file, lambda d: d["final_view"].pop("vision_power")))
    assert transcript.match.result.reason == "played_out"


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda file: file[:-500], "cut short"),
        (lambda file: b"", "gzipped JSON"),
        (gzip.decompress, "gzipped JSON"),
        (lambda file: gzip.compress(b'{"observations": []}'), "not a Fogline replay"),
        (lambda file: gzip.compress(bytes(MAX_REPLAY_BYTES + 1), 1), "more than 64 MiB"),
        (lambda file: gzip.compress(b"[" + b"[]," * 2**22 + b"0]", 1), "8,388,608 values"),
    ],
)
def test_what_is_not_a_replay_is_named(file, damage, complaint):
    with pytest.raises(BadReplay, match=complaint):
        read_replay(io.BytesIO(damage(file)))
