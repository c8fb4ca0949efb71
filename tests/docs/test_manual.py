"""The manual's links, paths and names lead somewhere, and its longer examples run."""

import re
from pkgutil import resolve_name
from urllib.parse import urlsplit

import pytest
from prometheus_client import generate_latest

import fogline_server.metrics  # noqa: F401 (it registers the metrics)
from tests.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
#: The reader makes these.
USERS_FOLDERS = {".venv", "data", "losses"}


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


def dead_paths(text):
    """A path is of the source if its folder is one, from the repository's root or a package's."""
    bases = [ROOT, ROOT / "web", *ROOT.glob("*/fogline_*"), ROOT / "engines", ROOT / "server"]
    for path in re.findall(r"(?<![\w/#.$@-])(\.?[a-z_]+/[\w./-]*)", code_of(text)):
        if re.search(r"\b[A-Z]{2,}\b", path):  # a placeholder, as in NAME.js
            continue
        top = path.partition("/")[0]
        of_the_source = path.endswith((".py", ".js")) or any((b / top).is_dir() for b in bases)
        exists = any((base / path).exists() for base in bases)
        if of_the_source and top not in USERS_FOLDERS and not exists:
            yield path


def dead_names(text):
    for name in re.findall(
        r"\b(?:fogline_\w+|benchmarks|tests)(?:\.\w+)+|\bfogline_\w+", code_of(text)
    ):
        if not name.startswith("fogline_"):
            exists = (ROOT / f"{name.replace('.', '/')}.py").exists()
        else:
            exists = name in metrics() or imports(name)
        if not exists:
            yield name


def code_of(text):
    """What is in backticks, and the commands of shell blocks."""
    commands = re.findall(r"```sh.*?\n(.*?)```", text, re.DOTALL)
    spans = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))
    return "\n".join([*commands, *spans])


def imports(name):
    try:
        resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


def metrics():
    return set(re.findall(r"# TYPE (\w+)", generate_latest().decode()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_path_and_name_exists(page):
    text = page.read_text(encoding="utf-8")
    assert [*dead_paths(text), *dead_names(text)] == []


def test_a_dead_path_or_name_is_found():
    text = """
        `matches/gone.py`, `tests/gone/` and `python -m benchmarks.gone`; `fogline_engines.gone`,
        `fogline_gone_total`; but `tests/docs/`, `fogline_client.Bot` and `fogline_moves_total`."""
    assert list(dead_paths(text)) == ["matches/gone.py", "tests/gone/"]
    assert list(dead_names(text)) == [
        "benchmarks.gone",
        "fogline_engines.gone",
        "fogline_gone_total",
    ]


def test_the_readme_leads_to_every_page_but_the_games_own():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES[1:] if page.parent.name != "games"]
    assert [path for path in paths if f"({path})" not in readme] == []


def test_the_game_that_is_added_conforms():
    names = {}
    exec(python_of("docs/adding-a-game.md"), names)
    names["test_conformance"]()


def test_the_bots_own_program_plays_a_match(own_server, capsys):
    exec(
        python_of("docs/bots/writing-a-bot.md").replace("http://127.0.0.1:8000", own_server.url), {}
    )
    assert re.fullmatch(r"[123] \[.*\]\n", capsys.readouterr().out)
