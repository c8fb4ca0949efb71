"""The manual as the site serves it, its downloads, and the reader of option files."""

import gzip
import html
import io
import re
import subprocess
import sys
import zipfile

import pytest

from fogline_server.manual import downloads, pages
from fogline_server.manual.wheel import wheel_name
from tests.harness import ROOT, environment


def test_every_link_leads_to_a_heading_or_a_download():
    rendered = {name: pages.rendered(name).html for name in pages.page_files()}
    assert len(rendered) == 1 + len([*(ROOT / "docs").rglob("*.md")])
    for text in rendered.values():
        assert not re.search(r"<\w+ [^>]*style=", text)
        for link in map(html.unescape, re.findall(r'<\w+ [^>]*(?:href|src)="([^"]*)"', text)):
            if page := re.fullmatch(r"#/manual/([^?]+)(?:\?at=(.+))?", link):
                assert (f'id="{page[2]}"' if page[2] else "") in rendered[page[1]], link
            elif not link.startswith("http"):
                assert downloads.contents(link.removeprefix("api/v1/downloads/"))


def test_the_first_page_offers_what_each_game_does(server):
    text = server.get("/manual")["html"]
    for game in server.get("/games"):
        assert game["has_manual"] and f"{game['name']}_bot.py" in game["downloads"]
        assert all(f'href="api/v1/downloads/{name}"' in text for name in game["downloads"])
    scenarios = server.request("GET", "/downloads/hexwar-scenarios.zip").content
    assert "scenarios/duel/MapInfo.json" in zipfile.ZipFile(io.BytesIO(scenarios)).namelist()
    for path in ("/manual?page=../README", "/manual?page=start.md", "/downloads/pyproject.toml"):
        assert server.request("GET", path).status_code == 404


@pytest.mark.slow
def test_the_first_pages_commands_get_a_bot_playing(server, tmp_path):
    """Only the wheel's dependencies are taken from this environment."""
    blocks = re.findall(r'language-sh">(.*?)</code>', server.get("/manual")["html"], re.DOTALL)
    install, fetch, play = (b.replace("https://fogline.example", server.url) for b in blocks)
    address = install.split()[-1]
    assert address.endswith(wheel_name())
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-cache-dir", "--target"]
    subprocess.run([*pip, tmp_path / "site", address], check=True, capture_output=True)
    assert (tmp_path / "site/fogline_assets/docs/start.md").exists()
    name = fetch.split("/")[-1].strip()
    (tmp_path / name).write_bytes(server.request("GET", f"/downloads/{name}").content)
    words = play.replace("--name ada", "--name newcomer").split()
    run = {"cwd": tmp_path, "env": environment() | {"PYTHONPATH": str(tmp_path / "site")}}
    printed = subprocess.check_output([tmp_path / "site/bin/fogline", *words[1:]], text=True, **run)
    assert server.get(f"/matches/{printed.split('/')[-1].strip()}")["status"] == "finished"


def read(server, contents, **headers):
    path = "/option-files?filename=Set.json"
    return server.request("POST", path, content=contents, headers=headers).json()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_an_option_file_is_read_in_any_unicode(server, encoding):
    assert read(server, '{"name": "Zoë"}\r\n'.encode(encoding)) == {"name": "Zoë"}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b'{"id": 7, "cost": 1, "cost": 2}', "Set.json: the field 'cost' is given twice"),
        (b'{\n"a": 1,,}', "Set.json, line 2, column 8: not valid JSON"),
        (b'"Zo\xeb"', "save it as UTF-8"),
        (b"[NaN]", "NaN"),
        (b"[" * 100 + b"]" * 100, "nested more than 64"),
        (b"[" + b"0," * 600_000 + b"0]", "holds more than"),
        (b" " * 9_000_000, "holds more than"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_a_broken_option_file_is_refused_with_the_cause(server, contents, cause):
    assert cause in read(server, gzip.compress(contents), **{"Content-Encoding": "gzip"})["message"]


@pytest.mark.parametrize(
    ("game", "config", "message"),
    [
        ("stage", {"cards": []}, "cards: a card file holds one object"),
        ("stage", {"pool_lives": [1.5]}, "pool_lives.0: must be text or a whole number"),
        ("stage", {"turn_limit": 1}, "turn_limit: must be at least 2"),
        ("hexwar", {"scenario": {"map": []}}, "AgentsInfo.json is missing"),
    ],
)
def test_a_refused_option_is_told_in_plain_words(server, game, config, message):
    refusal = server.request("POST", f"/games/{game}/preview", json={"config": config})
    assert message in refusal.json()["message"]
