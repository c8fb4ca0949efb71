"""The comparison of twins finds each kind of leak, and finds it where it was planted."""

import pytest

from fogline_engines.stage.state import StageState
from fogline_engines.stage.text import StageText
from fogline_server.api.application import create_app
from fogline_server.api.services import Site
from fogline_server.errors import Refusal
from fogline_server.matches.hosting.connection import _Delivered
from fogline_server.matches.model import MatchSummary
from fogline_server.matches.referee.referee import Referee
from fogline_server.notes import keeper
from tests.guarantees.secrecy.twins import explore, leaks
from tests.guarantees.secrecy.worlds import PAIRS


def in_a_view(patch):
    def view(state, viewer, honest=StageState.view):
        return honest(state, viewer) | {"next_card": honest(state, "full")["seats"][1]["deck"][0]}

    patch.setattr(StageState, "view", view)


def in_an_error(patch):
    def act(referee, seat, act, now, honest=Referee._act):
        try:
            honest(referee, seat, act, now)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"waiting for {referee.progress.waiting}") from None

    patch.setattr(Referee, "_act", act)


def in_the_number_of_messages(patch):
    """Nothing new is said, but it is said again after every step."""
    everyone, honest = [0, 1, "public"], Referee._show
    patch.setattr(Referee, "_show", lambda referee, _, now: honest(referee, everyone, now))
    patch.setattr(_Delivered, "admit_frame", lambda *_: True)  # or the repeats would be dropped


def in_a_new_route(patch):
    app = create_app(None)

    @app.get("/api/v1/matches/{match_id}/progress")
    async def progress(match_id: str, site: Site) -> int:
        return len((await site.archive.transcript(match_id)).records)

    return app


def in_the_text(patch):
    """It goes behind the view, to the state that made the latest."""

    def view(state, viewer, honest=StageState.view):
        latest[:] = honest(state, "full")["seats"][1]["deck_list"]
        return honest(state, viewer)

    latest = []
    patch.setattr(StageState, "view", view)
    patch.setattr(StageText, "view_text", lambda *_: str(latest))


def in_a_sealed_seed(patch):
    revealed = property(lambda match: match.seed if match.result else None)
    patch.setattr(MatchSummary, "revealed_seed", revealed)


def in_a_rivals_notes(patch):
    patch.setattr(keeper, "_seats_of", lambda _, match, __: range(len(match.players)))


@pytest.mark.slow_except("in_an_error")
@pytest.mark.parametrize(
    ("plant", "secret", "way"),
    [
        (in_a_view, "stage: the rival's deck list, and a card set face down", "seat: turn"),
        (in_the_text, "stage: the rival's deck list, and a card set face down", "seat: answer"),
        (in_an_error, "pennies: picks already sent", "seat: error"),
        (
            in_the_number_of_messages,
            "hexwar: a unit file, unseen moves and their number",
            "spectator: view",
        ),
        (in_a_new_route, "pennies: picks already sent", "/progress"),
        (in_a_rivals_notes, "notes: in a match that is over", "/notes"),
        (in_a_sealed_seed, "stage: a sealed deck list", "spectator: end"),
    ],
)
async def test_a_planted_leak_is_found(plant, secret, way, monkeypatch, tmp_path):
    worlds, app = PAIRS[secret](), plant(monkeypatch)
    findings = [
        await explore(world, tmp_path / str(n), app, restart=False)
        for n, world in enumerate(worlds)
    ]
    assert any(each.endswith(way) for each in leaks(*findings))
