"""The manual as the site serves it, its downloads, and the reader of option files."""

import gzip
import html
import io
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest

from fogline_server.manual import downloads, pages, wheel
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


def test_only_example_bots_are_installed_and_each_by_its_name():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    installed = {n for n in build["targets"]["wheel"]["force-include"] if n.startswith("examples")}
    bots = [path for pattern in ("*.py", "*.mjs") for path in ROOT.glob(f"examples/{pattern}")]
    assert installed >= {path.relative_to(ROOT).as_posix() for path in bots}
    assert all((ROOT / name).is_file() for name in installed)
    assert not any(name.startswith(("examples/contest", "examples/course")) for name in installed)


def test_the_wheel_has_all_of_foglines_files():
    names = set(zipfile.ZipFile(io.BytesIO(downloads.contents(wheel_name()))).namelist())
    own = {
        path.relative_to(ROOT / top).as_posix()
        for top in ("engines", "client", "server")
        for path in (ROOT / top).glob("fogline_*/**/*.*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    for top in ("web", "docs"):
        found = (path for path in (ROOT / top).rglob("[!.]*.*") if path.is_file())
        own |= {f"fogline_assets/{path.relative_to(ROOT).as_posix()}" for path in found}
    assert own and own - names == set()


def test_the_wheel_has_nothing_that_was_left_in_the_checkout(tmp_path, monkeypatch):
    left = ("docs/tokens.csv", "docs/final.fogline", "web/.env", "sets/final.json", "cup.toml")
    for name in (*left, "docs/start.md", "sets/starter.json"):
        (path := tmp_path / "assets" / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    monkeypatch.setattr(wheel, "ASSETS", tmp_path / "assets")
    monkeypatch.setattr(wheel, "_PACKAGES", ())
    packed = zipfile.ZipFile(io.BytesIO(wheel.wheel([tmp_path / "assets/sets/starter.json"])))
    own = [name for name in packed.namelist() if ".dist-info/" not in name]
    assert own == ["assets/docs/start.md", "assets/sets/starter.json"]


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
