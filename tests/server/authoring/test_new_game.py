"""`fogline new-game`, and the files of a package. tests/web/packages/ installs and plays one."""

import pytest

from fogline_engines.extras import WebFiles
from fogline_engines.pennies.game import Pennies
from fogline_server.authoring.new_game import write_new_game
from fogline_server.errors import BadInput, Refusal
from fogline_server.manual import pages, web_files
from fogline_server.manual.wheel import wheel
from tests.server.maintenance.support import unzipped
from tests.server.runners.support import write


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Liar's Dice", "try liars-dice"),
        ("../up", "cannot be a game's name"),
        ("Lux", "starts with a letter$"),
        ("2048", "starts with a letter$"),
        ("café", "from a to z"),
        ("poker\n", "cannot be"),
        ("", "cannot be"),
        ("a" * 33, "at most 32"),
        ("lux", "is taken"),
        ("stage-cards", "is taken"),
        ("mine", "already a module mine_game"),
    ],
)
def test_a_name_is_refused_with_the_cause(name, cause, tmp_path, monkeypatch):
    write(tmp_path / "mine_game.py", "")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(BadInput, match=cause):
        write_new_game(name, tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_only_an_empty_folder_is_written_into(tmp_path):
    write_new_game("class", tmp_path)
    written = {file: file.read_text() for file in tmp_path.rglob("*") if file.is_file()}
    assert (tmp_path / "class_game/web/class.js") in written
    assert not any("@NAME@" in text or "@MODULE@" in text for text in written.values())
    for taken in (tmp_path, tmp_path / "README.md"):
        with pytest.raises(BadInput, match="there is already a"):
            write_new_game("other", taken)
    assert {file: file.read_text() for file in tmp_path.rglob("*") if file.is_file()} == written


@pytest.mark.slow
def test_the_sites_own_wheel_has_the_templates():
    assert "fogline_server/authoring/templates/game/table.js.txt" in unzipped(wheel([]))


@pytest.fixture
def packaged(tmp_path, monkeypatch):
    class Packaged(Pennies, WebFiles):
        name, web_folder = "a.b", tmp_path / "web"

    monkeypatch.setattr(pages, "installed_game", lambda _: Packaged())
    return Packaged()


def test_only_a_games_own_web_files_are_offered(packaged, tmp_path):
    folder = packaged.web_folder
    for name in (
        "a.b.js",
        "a.b/x/y.png",
        "lux.js",
        "a.b/rules.py",
        "a.b/p.html",
        "a.b/.git/c.json",
    ):
        write(folder / name, "")
    write(tmp_path / "secret.json", "")
    (folder / "a.b/link.json").symlink_to(tmp_path / "secret.json")
    assert list(web_files.web_files(packaged)) == ["games/a.b.js", "games/a.b/x/y.png"]


def test_a_rules_page_comes_from_the_file_or_else_from_the_text(packaged, monkeypatch):
    assert "In each of 16 rounds" in pages.rendered("games/a.b").html
    monkeypatch.setattr(Pennies, "rules_text", lambda *_: "## No title")
    assert pages.rendered("games/a.b").html.startswith('<h1 id="pennies">Pennies</h1>')
    monkeypatch.setattr(Pennies, "rules_text", lambda *_: 1 / 0)
    with pytest.raises(Refusal, match="failed to give its rules"):
        pages.rendered("games/a.b")
    write(packaged.web_folder / "a.b/board.png", "")
    text = "\ufeff# Mine\r\n![](a.b/board.png) [top](#mine) <script>"
    (packaged.web_folder / "a.b.md").write_bytes(text.encode())
    page = pages.rendered("games/a.b")
    assert page.title == "Mine"
    for part in ('src="games/a.b/board.png"', 'href="#/manual/games/a.b?at=mine"', "&lt;script"):
        assert part in page.html
    (packaged.web_folder / "a.b.md").write_text("# Café", "utf-16")
    with pytest.raises(Refusal, match=r"a\.b\.md are not saved as UTF-8"):
        pages.rendered("games/a.b")


def test_a_matchs_rules_have_no_links_since_they_may_quote_a_user():
    html = pages.without_links("[a](https://x.example) ![b](c.png) <https://x.example> <b>")
    assert html.count("<") == 2  # the paragraph's own
