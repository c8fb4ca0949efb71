"""The games that are accepted, and the bounds of their options.

`python -m benchmarks.engines.openspiel_games` tests the bounds. Run it after changing one.
"""

from typing import Any

from fogline_engines.core.contract import SeatRange
from fogline_engines.openspiel import combinations, sides
from fogline_engines.openspiel.displays.battleship import Battleship
from fogline_engines.openspiel.displays.dark_chess import DarkChess
from fogline_engines.openspiel.displays.dou_dizhu import DouDizhu
from fogline_engines.openspiel.displays.gin_rummy import GinRummy
from fogline_engines.openspiel.displays.hanabi import Hanabi
from fogline_engines.openspiel.displays.hearts import Hearts
from fogline_engines.openspiel.displays.kuhn_poker import KuhnPoker
from fogline_engines.openspiel.displays.liars_dice import LiarsDice
from fogline_engines.openspiel.displays.poker import Holdem, Leduc, Poker
from fogline_engines.openspiel.entry import Entry
from fogline_engines.openspiel.options import Between, Flag, NumberList, OneOf, Option

#: Besides those that `family.refusals` tells from what OpenSpiel declares.
REFUSED = {"quoridor": "OpenSpiel warns that its rules have known faults"}


def _flags(names: str) -> dict[str, Option]:
    return dict.fromkeys(names.split(), Flag())


def _options(**options: Option) -> Entry:
    return Entry(options)


_HORIZON = Between(1, 1000)
_GO: dict[str, Option] = {"board_size": Between(2, 19), "komi": Between(0.0, 20.0)}
_TURNS_SHOWN = OneOf(("reveal-nothing", "reveal-numturns"))
_ABSTRACTIONS = ("fullgame", "fchpa", "fcpa", "fc")
_POKER: dict[str, Any] = {
    "by_score": True,
    "resamples_up_to": 2,
    # It has no room for a hand with many raises, and raises an error then.
    "withheld": frozenset({"information_state_tensor"}),
}
_DARK_HEX: dict[str, Option] = {
    "board_size": Between(2, 11),
    "num_rows": Between(2, 11, default=None),
    "num_cols": Between(2, 11, default=None),
    "gameversion": OneOf(("cdh", "adh")),
    "obstype": _TURNS_SHOWN,
}
_PHANTOM_TTT: dict[str, Option] = {
    "gameversion": OneOf(("classical", "abrupt")),
    "obstype": _TURNS_SHOWN,
}
_LIARS_DICE: dict[str, Option] = {
    "numdice": Between(1, 6, description="Dice for each player."),
    "dice_sides": Between(2, 6),
    "bidding_rule": OneOf(("reset-face", "reset-quantity")),
}

#: These have a page of rules and a view for people.
_FEATURED = {
    "holdem": Entry(
        {
            "betting": OneOf(("nolimit", "limit")),
            "stack": Between(2, 2000, default=200, description="Each seat's chips, if no limit."),
            "small_blind": Between(1, 100, default=1),
            "big_blind": Between(1, 100, default=2),
            "bettingAbstraction": OneOf(
                _ABSTRACTIONS,
                default="fullgame",
                description="Raises, if no limit: any (fullgame); half the pot, the pot or all in "
                "(fchpa); the pot or all in (fcpa); none (fc).",
            ),
        },
        seats=SeatRange(2, 10, 2),
        prepare=combinations.holdem,
        based_on="universal_poker",
        title="Texas hold'em",
        summary="One hand of poker, with two cards of your own and five on the table.",
        display=Holdem(),
        samples=[{"betting": "limit", "players": 3}],
        **_POKER,
    ),
    "leduc_poker": Entry(
        {"starting_player": Between(0, 1), "suit_isomorphism": Flag()},
        seats=SeatRange(2, 10, 2),
        title="Leduc poker",
        summary="Poker at its smallest: one card each, one on the table, two rounds of betting.",
        display=Leduc(),
        by_score=True,
        resamples_up_to=10,
    ),
    "liars_dice": Entry(
        _LIARS_DICE,
        title="Liar's Dice",
        summary="Bid on the dice under both cups, until one of you calls the other a liar.",
        display=LiarsDice(),
        samples=[{"numdice": 5}],
    ),
    "gin_rummy": Entry(
        {
            "knock_card": Between(0, 10),
            "gin_bonus": Between(0, 100),
            "undercut_bonus": Between(0, 100),
            "hand_size": Between(7, 10),
            "oklahoma": Flag(),
        },
        summary="Draw and discard until your hand melds, and knock before your opponent does.",
        display=GinRummy(),
        resamples_up_to=2,
    ),
    "hearts": Entry(
        _flags(
            "pass_cards no_pts_on_first_trick can_lead_any_club jd_bonus avoid_all_tricks_bonus "
            "qs_breaks_hearts must_break_hearts can_lead_hearts_instead_of_qs"
        ),
        summary="Take no hearts and not the queen of spades, or else take them all.",
        display=Hearts(),
        resamples_up_to=4,
    ),
    "hanabi": Entry(
        {
            "colors": Between(1, 5, default=5),
            "ranks": Between(2, 5, default=5),
            "hand_size": Between(1, 5, default=None),
            "max_information_tokens": Between(1, 8, default=8),
            "max_life_tokens": Between(1, 3, default=3),
        },
        seats=SeatRange(2, 5, 2),
        prepare=combinations.hanabi,
        summary="Build the fireworks together, seeing every hand but your own.",
        display=Hanabi(),
    ),
    "battleship": Entry(
        {
            "board_width": Between(2, 10),
            "board_height": Between(2, 10),
            "ship_sizes": NumberList(1, 5, 5, "[1;2]"),
            "ship_values": NumberList(1, 100, 5, "[1;2]", default=None),
            "num_shots": Between(1, 100),
            "allow_repeated_shots": Flag(),
            "loss_multiplier": Between(0.0, 10.0),
        },
        prepare=combinations.battleship,
        summary="Hide your fleet, and sink more of the other's before the shots run out.",
        display=Battleship(),
    ),
    "dark_chess": Entry(
        title="Dark chess",
        summary="Chess in which you see only the squares that your pieces can move to.",
        display=DarkChess(),
    ),
    "dou_dizhu": Entry(
        title="Dou Dizhu for three",
        summary="A landlord and two peasants race to shed their cards.",
        display=DouDizhu(),
        sides=sides.landlord_and_peasants,
    ),
}

_HIDDEN = {
    "bargaining": Entry(
        {"max_turns": Between(2, 20), "discount": Between(0.5, 1.0), "prob_end": Between(0.0, 0.5)},
        resamples_up_to=2,
    ),
    "bridge": Entry(
        {"dealer": Between(0, 3), **_flags("dealer_vul non_dealer_vul")},
        # The cards are played out. The solver would hold the server for a second a match.
        fixed={"use_double_dummy_result": False},
        sides=sides.partnerships,
        resamples_up_to=4,
    ),
    "coin_game": Entry(
        {
            "rows": Between(6, 12),
            "columns": Between(6, 12),
            "episode_length": Between(1, 200),
            "num_coins_per_color": Between(1, 4),
            "num_extra_coin_colors": Between(0, 2),
        },
        seats=SeatRange(2, 4, 2),
    ),
    "colored_trails": Entry(unchecked="it has only ten deals, and the board tells which it is"),
    "coop_box_pushing": _options(horizon=_HORIZON, fully_observable=Flag()),
    "coordinated_mp": Entry(),
    "crazy_eights": Entry(
        {
            "max_draw_cards": Between(1, 10),
            "max_turns": Between(1, 500),
            **_flags("reshuffle use_special_cards"),
        },
        seats=SeatRange(2, 8, 5),
    ),
    "cribbage": Entry({"winner_bonus_reward": Between(0.0, 1000.0)}, seats=SeatRange(2, 4, 2)),
    # Its information state counts the other seat's failed tries, whatever `obstype` says.
    "dark_hex": Entry(_DARK_HEX, withheld=frozenset({"information_state"})),
    "dark_hex_ir": Entry(_DARK_HEX),
    "euchre": Entry(
        _flags("allow_lone_defender stick_the_dealer"), sides=sides.partnerships, resamples_up_to=4
    ),
    "first_sealed_auction": Entry({"max_value": Between(1, 100)}, seats=SeatRange(2, 10, 2)),
    "go_fish": Entry(
        _flags("ask_after_empty_draw end_on_first_out most_books_wins"),
        seats=SeatRange(2, 6, 2),
        max_steps=2000,
    ),
    # Its information state lists every try so far, and a match may have thousands.
    "kriegspiel": Entry(
        _flags("threefold_repetition"),
        withheld=frozenset({"information_state"}),
        tensor_tells_more=True,
    ),
    "kuhn_poker": Entry(
        seats=SeatRange(2, 10, 2),
        summary="One card each, and one round of betting one chip. The highest card wins.",
        display=KuhnPoker(),
        by_score=True,
        resamples_up_to=10,
    ),
    "latent_ttt": Entry(),
    "lewis_signaling": Entry({"num_messages": Between(1, 3)}, cooperative=True),
    "liars_dice_ir": Entry(_LIARS_DICE | {"recall_length": Between(1, 10)}),
    "oh_hell": Entry(
        {
            "num_tricks_fixed": Between(1, 7, default=None),
            "points_per_trick": Between(0, 10),
            "off_bid_penalty": Flag(),
        },
        seats=SeatRange(3, 7, 3),
        resamples_up_to=7,
    ),
    "phantom_go": Entry(_GO),
    "phantom_ttt": Entry(_PHANTOM_TTT),
    "phantom_ttt_ir": Entry(_PHANTOM_TTT),
    "rbc": _options(sense_size=Between(1, 4)),
    "repeated_leduc_poker": Entry(
        {"num_hands": Between(1, 100), "suit_isomorphism": Flag()},
        seats=SeatRange(2, 10, 2),
        by_score=True,
    ),
    "sheriff": _options(
        max_items=Between(1, 10),
        max_bribe=Between(0, 10),
        num_rounds=Between(1, 10),
        item_value=Between(0.0, 100.0),
        item_penalty=Between(0.0, 100.0),
        sheriff_penalty=Between(0.0, 100.0),
    ),
    "skat": Entry(sides=sides.soloist_and_defenders),
    "social_deduction": Entry(
        {
            "imposters": Between(1, 3),
            "max_rounds": Between(1, 10),
            "observation_noise": Between(0.0, 0.5),
        },
        seats=SeatRange(3, 10, 6),
        prepare=combinations.social_deduction,
        sides=sides.imposters_and_innocents,
    ),
    "spades": Entry(sides=sides.partnerships),
    "tiny_bridge_2p": Entry(_flags("abstracted")),
    "tiny_bridge_4p": Entry(sides=sides.partnerships),
    "tiny_hanabi": Entry(),
    "trade_comm": Entry({"num_items": Between(1, 20)}, cooperative=True),
    "universal_poker": Entry(
        {
            "numPlayers": Between(2, 10),
            "betting": OneOf(("nolimit", "limit")),
            "bettingAbstraction": OneOf(_ABSTRACTIONS),
            "numRounds": Between(1, 4),
            "numSuits": Between(1, 4),
            "numRanks": Between(2, 13),
            "numHoleCards": Between(1, 2),
            "numBoardCards": NumberList(0, 5, 4),
            "firstPlayer": NumberList(1, 10, 4),
            "blind": NumberList(0, 1000, 10),
            "stack": NumberList(2, 2000, 10),
            "raiseSize": NumberList(1, 1000, 4),
            "maxRaises": NumberList(1, 4, 4, default=None),
        },
        seats=SeatRange(2, 10, 2),
        seats_option="numPlayers",
        prepare=combinations.universal_poker,
        display=Poker(),
        **_POKER,
    ),
}

_OPEN = {
    "amazons": _options(board_size=OneOf((6, 8, 10))),
    "backgammon": _options(
        hyper_backgammon=Flag(),
        max_player_turns=Between(10, 1000),
        scoring_type=OneOf(("winloss_scoring", "enable_gammons", "full_scoring")),
    ),
    "banqi": _options(max_no_progress=Between(10, 200)),
    "blotto": Entry({"coins": Between(1, 12), "fields": Between(1, 5)}, seats=SeatRange(2, 10, 2)),
    "breakthrough": _options(rows=Between(4, 12), columns=Between(3, 12)),
    "capture_the_flag": _options(horizon=_HORIZON, score_limit=Between(1, 10), zero_sum=Flag()),
    "checkers": _options(egocentric=Flag()),
    "chess": _options(chess960=Flag()),
    "chinese_checkers": _options(max_moves=Between(10, 1000)),
    "clobber": _options(rows=Between(2, 10), columns=Between(2, 10)),
    "connect_four": _options(
        rows=Between(4, 12),
        columns=Between(4, 12),
        x_in_row=Between(3, 6),
        egocentric_obs_tensor=Flag(),
    ),
    "crazyhouse": Entry(_flags("chess960 king_of_hill sticky_promotions")),
    "cursor_go": Entry(_GO | {"max_cursor_moves": Between(1, 100)}),
    "dots_and_boxes": _options(
        num_rows=Between(1, 8), num_cols=Between(1, 8), utility_margin=Flag()
    ),
    "go": Entry(_GO),
    "gomoku": _options(size=Between(5, 19), connect=Between(3, 5), anti=Flag(), wrap=Flag()),
    "goofspiel": Entry(
        {
            "num_cards": Between(2, 20),
            "num_turns": Between(2, 20, default=None),
            "points_order": OneOf(("random", "descending", "ascending")),
            "returns_type": OneOf(("win_loss", "point_difference", "total_points")),
            **_flags("imp_info egocentric"),
        },
        seats=SeatRange(2, 10, 2),
        prepare=combinations.goofspiel,
    ),
    "havannah": _options(board_size=Between(3, 10), swap=Flag()),
    "hex": _options(
        board_size=Between(2, 19),
        num_rows=Between(2, 19, default=None),
        num_cols=Between(2, 19, default=None),
        swap=Flag(),
    ),
    "hive": Entry(_flags("uses_mosquito uses_ladybug uses_pillbug")),
    "laser_tag": _options(horizon=_HORIZON, zero_sum=Flag()),
    "lines_of_action": _options(max_game_length=_HORIZON),
    "maedn": Entry(_flags("twoPlayersOpposite"), seats=SeatRange(2, 4, 2)),
    "markov_soccer": _options(horizon=_HORIZON),
    "mnk": _options(m=Between(3, 19), n=Between(3, 19), k=Between(3, 6)),
    "nim": _options(pile_sizes=NumberList(1, 30, 10, "1;2"), is_misere=Flag()),
    "oshi_zumo": _options(
        coins=Between(5, 100),
        size=Between(1, 10),
        min_bid=Between(0, 5),
        horizon=_HORIZON,
        alesia=Flag(),
    ),
    "oware": _options(num_houses_per_player=Between(2, 10), num_seeds_per_house=Between(1, 8)),
    # Its own grid has room for one player.
    "pathfinding": Entry(
        {"horizon": _HORIZON}, fixed={"grid": "A.*..*b\n..*....\n....*..\nB.*..*a", "players": 2}
    ),
    "pig": Entry(
        {
            "winscore": Between(1, 200),
            "diceoutcomes": Between(2, 20),
            "horizon": _HORIZON,
            "piglet": Flag(),
        },
        seats=SeatRange(2, 10, 2),
    ),
    "snake": _options(rows=Between(5, 20), columns=Between(5, 20), horizon=_HORIZON),
    "twixt": Entry(fixed={"ansi_color_output": False}),
    "y": _options(board_size=Between(3, 19)),
    "yacht": Entry({"rolls_per_turn": Between(1, 5)}, seats=SeatRange(2, 4, 2)),
}

_WITHOUT_OPTIONS = """
    antichess einstein_wurfelt_nicht mancala matching_pennies_3p matrix_bos matrix_brps matrix_cd
    matrix_coordination matrix_mp matrix_pd matrix_rps matrix_rpsw matrix_sh matrix_shapleys_game
    nine_mens_morris othello pentago shogi tic_tac_toe ultimate_tic_tac_toe xiangqi
"""

CATALOG = _FEATURED | _HIDDEN | _OPEN | dict.fromkeys(_WITHOUT_OPTIONS.split(), Entry())
FEATURED = tuple(_FEATURED)
