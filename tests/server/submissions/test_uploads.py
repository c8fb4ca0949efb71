"""Taking, keeping and giving back files. No runner ever connects here."""

import hashlib
import os
import socket
import sqlite3

import pytest

from tests.harness import ADMIN_TOKEN, Server
from tests.server.submissions.support import Author, bot_source, put, set_policy

MB = 2**20


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    limits = {"upload_mb": 3, "storage_mb": 5, "uploads_per_day": 4}
    with Server(tmp_path_factory.mktemp("uploads"), games="pennies", **limits) as server:
        server.refused_without_a_runner = Author(server).upload()
        server.post("/runners", ADMIN_TOKEN, name="away")
        yield server


def refusal(response):
    return response.status_code, response.json()["message"]


def test_uploads_are_off_until_a_runner_exists(site):
    assert refusal(site.refused_without_a_runner) == (
        409,
        "uploads are off, since this site has no runner",
    )
    uploads = site.get("/uploads")
    assert (uploads["enabled"], uploads["connected"], uploads["environment"]) == (True, False, None)


def test_a_file_of_several_parts_comes_back_as_it_was_sent(site):
    author, contents = Author(site), os.urandom(5 * MB // 2)
    sent = author.upload(contents, filename="C:\\mine\\Zoë's v2.ZIP", note=" <b>=1</b> ").json()
    assert (sent["number"], sent["status"], sent["size"]) == (1, "queued", len(contents))
    assert (sent["hash"], sent["note"]) == (hashlib.sha256(contents).hexdigest(), "<b>=1</b>")
    back = author.request("GET", "/submissions/1/file")
    assert back.content == contents
    assert back.headers["content-disposition"].endswith("''Zo%C3%AB%27s%20v2.ZIP")
    assert author.get("/submissions")["usage"] == {
        "uploads_today": 1,
        "stored_bytes": len(contents),
    }


@pytest.mark.parametrize(
    ("params", "contents", "cause"),
    [
        ({"filename": "bot.rar"}, b"x", "is no .py, .zip or .tar.gz"),
        ({"filename": "bot.js"}, b"x", "an archive of the bot's folder"),
        ({"filename": "../"}, b"x", "is no .py"),
        ({"filename": "a\nb.py"}, b"x", "plainer"),
        ({"class_name": "a b"}, b"x", "not the name of a class"),
        ({"game": "lux"}, b"x", "does not offer lux"),
        ({"tournament": "none"}, b"x", "there is no tournament"),
        ({"note": "x" * 501}, b"x", "note"),
        ({}, b"", "empty"),
    ],
)
def test_a_bad_upload_is_told_why_and_costs_nothing(site, params, contents, cause):
    author = Author(site)
    assert cause in author.upload(contents, **params).json()["message"]
    assert author.get("/submissions")["usage"] == {"uploads_today": 0, "stored_bytes": 0}


def test_the_size_limit_holds_declared_or_not_and_other_bodies_keep_theirs(site):
    author = Author(site)
    assert refusal(author.upload(bytes(3 * MB + 1))) == (413, "a submission may be 3 MB")
    assert refusal(author.upload(iter([bytes(MB)] * 4))) == (413, "a submission may be 3 MB")
    assert author.upload(bytes(3 * MB)).status_code == 201
    assert author.request("PATCH", "/games/pennies", content=bytes(MB + 1)).status_code == 413


def start_upload(site, author, length):
    connection = socket.create_connection(("127.0.0.1", site.port), timeout=60)
    head = f"POST /api/v1{author.path}/submissions?game=pennies&filename=bot.py HTTP/1.1\r\n"
    head += f"Host: x\r\nAuthorization: Bearer {author.token}\r\nContent-Length: {length}\r\n\r\n"
    connection.sendall(head.encode() + b"abc")
    return connection


def test_a_refusal_does_not_wait_for_the_body_and_half_an_upload_leaves_nothing(site):
    author = Author(site)
    with start_upload(site, author, 10**10) as too_large:
        assert too_large.recv(100).startswith(b"HTTP/1.1 413")
    start_upload(site, author, 1000).close()
    assert author.submit() == 1


def test_a_bot_has_only_so_many_uploads_a_day_but_the_organizer_may_add_more(site):
    author = Author(site)
    assert [author.submit() for _ in range(4)] == [1, 2, 3, 4]
    status, message = refusal(author.upload())
    assert status == 429 and "4 uploads in 24 hours; the next is possible in 24 h 0 min" in message
    assert author.get("/submissions")["refusal"] == message
    sent = Author(site, author.name, ADMIN_TOKEN).upload().json()
    assert (sent["number"], sent["submitted_by"]) == (5, None)


def test_storage_counts_each_file_once_and_deleting_makes_room(site):
    author, first, second = Author(site), os.urandom(3 * MB), os.urandom(3 * MB)
    organizer = Author(site, author.name, ADMIN_TOKEN)
    assert [author.submit(first), author.submit(first)] == [1, 2]
    assert "has used 3.0 MB of its 5 MB; delete older" in author.upload(second).json()["message"]
    assert "still being checked" in author.request("DELETE", "/submissions/1/file").text
    assert organizer.request("DELETE", "/submissions/1/file").status_code == 204
    assert author.request("GET", "/submissions/1/file").status_code == 404
    assert author.request("GET", "/submissions/2/file").content == first
    assert organizer.request("DELETE", "/submissions/2/file").status_code == 204
    assert author.submit(second) == 3
    with sqlite3.connect(site.folder / "data/fogline.db") as database:
        hashes = {row[0] for row in database.execute("SELECT hash FROM file_parts")}
    assert hashlib.sha256(first).hexdigest() not in hashes
    assert hashlib.sha256(second).hexdigest() in hashes


def test_the_organizer_says_who_may_upload(site):
    entrant, invited, other = Author(site), Author(site), Author(site)
    entrants = [{"name": entrant.name, "kind": "uploaded"}]
    site.post("/tournaments", ADMIN_TOKEN, name="Cup", game="pennies", entrants=entrants)

    def statuses():
        return [each.upload(bot_source()).status_code for each in (entrant, invited, other)]

    try:
        set_policy(site, who="entrants", allowed=[invited.name.upper()])
        assert statuses() == [201, 201, 403]
        assert set_policy(site, who="nobody")["allowed"] == [invited.name]
        assert statuses() == [403, 201, 403]
        assert site.get("/uploads", invited.token)["allowed"] is None
    finally:
        set_policy(site, who="everyone")


def test_only_a_submission_that_passed_can_be_active(site):
    author = Author(site)
    author.submit()
    assert refusal(author.configure(active=1)) == (
        409,
        "submission 1 has not passed the entry check",
    )
    assert author.configure(active=2).status_code == 404


def test_a_bot_is_told_its_tournaments_by_its_own_deadlines(site):
    def create(name, deadline):
        settings = {"game": "pennies", "seats": 2, "deadline": deadline}
        return site.post("/tournaments", ADMIN_TOKEN, name=name, entrants=entrants, **settings)

    entrants = [{"name": "Early birds"}]
    first = create("Extended", "2098-01-01T00:00:00Z")
    author = Author(site, "Early birds", first["admissions"][0]["token"])
    create("Plain", "2098-06-01T00:00:00Z")
    ended = create("Ended", "2097-01-01T00:00:00Z")
    site.post(f"/tournaments/{ended['id']}/cancel", ADMIN_TOKEN)
    put(
        site,
        f"/tournaments/{first['id']}/entrants/Early birds/extension",
        until="2099-01-01T00:00:00Z",
    )
    told = author.get("/submissions")["tournaments"]
    assert [(each["name"], each["deadline"][:7], each["extended"]) for each in told] == [
        ("Plain", "2098-06", False),
        ("Extended", "2099-01", True),
        ("Ended", "2097-01", False),
    ]
    assert Author(site).get("/submissions")["tournaments"] == []


def test_a_tournament_gives_the_cards_for_a_deck_only_when_asked(new_site):
    site = new_site()
    path = f"/tournaments/{site.post('/tournaments', ADMIN_TOKEN, name='Cup', game='stage')['id']}"
    assert "cards" not in site.get(path)["terms"]["config"]
    public = site.post("/games/stage/preview", config={})["config"]
    assert site.get(path, full_config=True)["terms"]["config"] == public and "cards" in public
