"""The nine games with a page of rules, and a few odd ones. The benchmark checks all the others."""

import random
import re
from collections import Counter

import pyspiel
import pytest

from fogline_engines import Chance, Seed, get_game
from fogline_engines.conformance import cases
from fogline_engines.openspiel.catalog import FEATURED
from fogline_engines.testing.conformance import check_hidden_state_stays_hidden
from tests.engines.openspiel.checks import check_returns, conform, play_corners

#: Simultaneous with chance, with turns that are secret, with secret sides, and of one step.
ODD = ("goofspiel", "phantom_ttt", "skat", "matrix_rps")


def start(name, seats=None, seed=0, **options):
    game = get_game(f"openspiel.{name}")
    config = game.read_config(options)
    state = game.start(config, Seed.of(seed), [None] * (seats or game.seat_range(config).default))
    return Table(game, game.public_config(config), state)


class Table:
    def __init__(self, game, config, state):
        self.game, self.config, self.state = game, config, state

    def play(self, *texts):
        for text in texts:
            (seat,) = self.state.to_act
            turn = self.config, seat, self.state.view(seat), self.state.legal(seat)
            self.state.apply({seat: self.game.read_action(*turn, text)})
        return self

    def play_out(self, seed=0):
        rng, state = random.Random(seed), self.state
        while state.to_act:
            state.apply({seat: rng.choice(state.legal(seat)) for seat in state.to_act})
        return state.standing()

    def text(self, viewer):
        return self.game.view_text(self.config, viewer, self.state.view(viewer))

    @property
    def labels(self):
        return [*self.state.view(self.state.to_act[0])["labels"].values()]


@pytest.mark.slow_except("leduc", "matrix")
@pytest.mark.parametrize("name", FEATURED + ODD)
def test_it_conforms_and_gives_openspiels_returns(name):
    game = get_game(f"openspiel.{name}")
    conform(game)
    check_returns(game, 3)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["holdem", "universal_poker", "hanabi", "liars_dice"])
def test_the_corners_of_its_options_play(name):
    assert play_corners(get_game(f"openspiel.{name}"), most=4)[0] > 8


@pytest.mark.parametrize("name", ["kuhn_poker", "liars_dice"], ids=["resampled", "varied"])
def test_a_view_that_leaks_is_caught(name, monkeypatch):
    game = get_game(f"openspiel.{name}")
    monkeypatch.setattr(game.entry.display, "facts", lambda state, _: {"all": str(state)})
    with pytest.raises(AssertionError, match="view leaks"):
        check_hidden_state_stays_hidden(cases(game)[-1])


def test_holdem_is_texas_holdem():
    table = start("holdem")
    assert table.state.to_act == (1,) and table.state.view(1)["spent"] == [2, 1]
    assert table.labels[:3] == ["Fold", "Call 1", "Raise by 2"]
    assert table.labels[-1] == "All in (199)" and len(table.labels) == 199
    turn = table.config, 1, table.state.view(1), table.state.legal(1)
    assert table.game.action_help(*turn).splitlines()[3] == "Raise by N, where N is from 2 to 197"
    boards = [len(table.play("raise by 4", "call 4").state.view(0)["board"])]
    assert table.state.to_act == (0,)
    assert [hand and len(hand) for hand in table.state.view(0)["hands"]] == [2, None]
    boards += [len(table.play("check", "check").state.view(0)["board"]) for _ in range(3)]
    assert boards == [3, 4, 5, 5]
    standing = table.state.standing()
    assert sorted(standing.scores) == [-6, 6] and standing.score_range == (-200, 200)
    assert all(table.state.view(0)["hands"]), "a showdown shows both hands"


@pytest.mark.parametrize(("seats", "opener"), [(3, 2), (10, 2)])
def test_holdem_seats_as_many_as_come_and_shows_no_hand_that_won_unopposed(seats, opener):
    table = start("holdem", seats)
    assert table.state.to_act == (opener,)
    table.play(*["fold"] * (seats - 1))
    assert table.state.standing().scores == (-1, 1, *[0] * (seats - 2))
    assert table.state.view(0)["hands"][1] is None


def test_chance_follows_openspiels_odds_and_the_seed():
    """A 1 is three of Hanabi's ten cards of a color, and a 5 is one."""
    firsts = [start("hanabi", seed=seed).state.view("full")["last"][0] for seed in range(600)]
    ranks = Counter(move["label"][-2] for move in firsts)
    assert 150 < ranks["1"] < 210 and 40 < ranks["5"] < 80
    # Stored matches depend on these.
    assert start("holdem", seed=7).state.view("full")["hands"] == [["J♥", "7♠"], ["A♥", "K♦"]]


def test_a_move_in_the_dark_changes_no_other_view():
    table = start("phantom_ttt").play("x(0,0)")
    before = [table.state.view(viewer) for viewer in (0, "public")]
    assert table.play("o(0,0)").state.to_act == (1,)
    assert [table.state.view(viewer) for viewer in (0, "public")] == before


def test_dark_hex_does_not_count_the_other_seats_failed_tries():
    plain, failing = start("dark_hex").play("a1", "b2"), start("dark_hex").play("a1", "a1", "b2")
    assert plain.state.view(0) == failing.state.view(0)


def test_dark_chess_names_moves_by_their_squares_and_lists_what_was_lost():
    table = start("dark_chess").play("e2e4", "f7f5")
    assert "d1h5" in table.labels and all(re.fullmatch(r"([a-h]\d){2}", it) for it in table.labels)
    assert "8  ? ? ? ? ? ? ? ?" in table.text(1) and "You are White" in table.text(1)
    assert table.play("d1h5", "f5e4", "h5e8").state.standing().ranks == (2, 1)
    assert "You have lost: k." in table.text(0) and "You have lost: P." in table.text(1)


@pytest.mark.parametrize("name", ["holdem", "hearts", "hanabi", "dou_dizhu", "battleship"])
def test_spectators_get_nothing_that_is_not_declared_public(name):
    table = start(name)
    opening = table.state.view("public")
    assert opening.keys() == {"game", "seats", "action_count", "over"}
    for _ in range(2):
        table.state.apply({(seat := table.state.to_act[0]): table.state.legal(seat)[1]})
    assert table.state.view("public") == opening and "nothing public" in table.text("public")


def test_spectators_get_what_is_declared_public():
    assert "[Ante: 3 1]" in start("leduc_poker").play("bet 2").text("public")
    assert start("tic_tac_toe").play("x(1,1)").text("public").startswith("...\n.x.\n...")


def test_teams_share_a_side_and_a_rank():
    table = start("dou_dizhu")
    assert table.state.standing().sides == (0, 1, 2)
    table.play("bid 1")
    assert table.state.standing().sides == (0, 1, 2), "the bidding is not over"
    (landlord,) = table.state.to_act
    standing = table.play("bid 3").play_out()
    assert standing.sides == tuple(int(seat != landlord) for seat in range(3))
    assert sorted(standing.ranks) in ([1, 1, 3], [1, 2, 2])
    assert start("hanabi", 3).play_out().sides == (0, 0, 0)


def test_hearts_shows_the_hand_that_openspiel_has():
    table, rng = start("hearts", seed=3), random.Random(0)
    while to_act := table.state.to_act:
        view = table.state.view(seat := to_act[0])
        suits = re.findall(r"^([SHDC]) (\w+)$", view["information_state"], re.MULTILINE)
        held = sum(len(ranks) for _, ranks in suits if ranks != "none")
        assert held == len(view["hands"][seat])
        assert {label.split()[1] for label in table.labels} <= {*view["hands"][seat]}
        table.state.apply({seat: rng.choice(table.state.legal(seat))})
    takers = re.findall(r"taken by Seat (\d)", table.text(0))[::-1]
    leaders = [str(trick[0][0]) for trick in table.state.view(0)["tricks"]]
    assert takers[:-1] == leaders[1:] and len(takers) == 13


def test_battleship_draws_the_ships_and_shots():
    table = start("battleship", board_width=3, board_height=2, ship_sizes=[2], num_shots=3)
    table.play("place across from B1", "place down from A1", "shoot A2", "shoot C1")
    assert table.text(0).splitlines()[4:8] == [
        "Your shots   Your fleet",
        "   A B C        A B C",
        " 1 . . .      1 . # X",
        " 2 X . .      2 . . .",
    ]
    assert table.play("shoot A1").state.standing().scores == (1, -1)
    assert table.text(0).startswith("The match is over. Seat 0 (you): 1, Seat 1: -1.")


def test_battleship_counts_a_wreck_once():
    table = start("battleship", board_width=3, board_height=3, ship_sizes=[2, 1], num_shots=9)
    table.play(*["place across from A1"] * 2, *["place across from A3"] * 2)
    table.play("shoot A1", "shoot C2", "shoot B1", "shoot C2", "shoot A1")
    assert "Shots left: 6. Ships that you sank: 1 of 2." in table.text(0)


def test_hanabi_says_what_each_move_showed():
    table, rng = start("hanabi", 3, seed=1), random.Random(1)

    def lives():
        return int(re.search(r"Lives: (\d)", table.text(0))[1])

    while to_act := table.state.to_act:
        before, hands = lives(), re.findall(r"^Seat \d: (.*)", table.text("full"), re.MULTILINE)
        hands = [hand.split() for hand in hands]
        table.play(label := rng.choice(table.labels))
        verb, what, *_, number = label.split()
        if verb == "Hint":
            marked = [what[0].upper() in face for face in hands[int(number)]]
            shown = "cards? " + ", ".join(str(at) for at, it in enumerate(marked, 1) if it)
        else:
            shown = hands[to_act[0]][int(number) - 1] + ", a life lost" * (before - lives())
        assert re.fullmatch(rf"{label} \({shown}\)", table.state.view(0)["moves"][-1][1])


def test_moves_may_be_typed_in_short():
    assert start("holdem").play("call").state.view(0)["spent"] == [2, 2]
    assert start("liars_dice").play("1x3", "2 x 1", "Liar!").state.to_act == ()
    table = start("battleship", ship_sizes=[1]).play("across b2", "C3 across")
    assert table.play("C3").state.standing().scores == (1, -1)


def test_gin_rummy_names_the_upcard_that_was_taken():
    table = start("gin_rummy")
    upcard = re.search(r"Upcard: (\S+)", table.text(1))[1]
    assert f"Seat 0: Draw upcard ({upcard})" in table.play("draw upcard").text(1)


def test_a_clone_goes_on_as_its_original_and_shares_nothing():
    table = start("gin_rummy")
    before, twin = table.state.view("full"), Table(table.game, table.config, table.state.clone())
    twin.play_out()
    assert table.state.view("full") == before
    table.play_out()
    assert table.state.view("full") == twin.state.view("full")


def test_a_match_that_openspiel_would_never_end_is_cut_short():
    table = start("go_fish", 3)
    for _ in range(2000):
        (seat,) = table.state.to_act
        table.state.apply({seat: table.state.default_action(seat)})
    assert table.state.to_act == () and table.state.standing().ranks == (1, 1, 1)
    assert table.text("public").startswith("The match was cut short")


def test_a_list_of_one_leaves_a_game_that_bots_can_load():
    theirs = pyspiel.load_game(start("nim", pile_sizes=[5]).state.view(0)["game"])
    assert len(theirs.new_initial_state().legal_actions()) == 5


def test_holdem_for_three_is_not_resampled_by_openspiel_which_would_crash():
    state = start("holdem", 3).state
    assert state.redraw_hidden(0, Chance(Seed.of(0))).view("full") != state.view("full")


def test_what_is_declared_public_is_what_openspiel_offers():
    public = pyspiel.IIGObservationType(
        public_info=True, perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE
    )
    for name in ("leduc_poker", "gin_rummy", "hearts", "liars_dice", "battleship"):
        offered = pyspiel.load_game(name).make_observer(public, {}) is not None
        assert ("public" in start(name).state.view("public")) == offered
