"""The manual's links lead somewhere, and its longer examples run."""

import re
from urllib.parse import urlsplit

import pytest

from tests.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def python_of(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for link in map(urlsplit, re.findall(r"\]\(([^)\s]+)\)", prose_of(page))):
        if not link.scheme:
            target = page.parent / link.path if link.path else page
            assert target.exists(), link.path
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_game_that_is_added_conforms():
    names = {}
    exec(python_of("docs/adding-a-game.md"), names)
    names["test_conformance"]()


def test_the_bots_own_program_plays_a_match(own_server, capsys):
    exec(python_of("docs/bots/writing-a-bot.md").replace("http://127.0.0.1:8000", own_server.url), {})
    assert re.fullmatch(r"[123] \[.*\]\n", capsys.readouterr().out)
