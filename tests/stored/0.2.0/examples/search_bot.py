"""Searches guesses at the hidden cards, in Dou Dizhu or Stage.

fogline play stage examples/search_bot.py house:greedy
"""

import numpy as np

from fogline_client import Bot, Match, Turn
from fogline_engines import get_game, make_batch

SAMPLES, MOVES = 32, 12
#: For each game: the options of a match that its batch must share, and the batch's own.
OPTIONS = {
    "doudizhu": (["face_up"], {"encoding": None}),
    "stage": (["cards", "turn_limit", "pool"], {"opponent": None, "layout": "standard_512"}),
}


class Searcher(Bot):
    def start(self, match: Match) -> None:
        self.determinizer = get_game(match.game).determinizer(match.config, match.seat)
        shared, own = OPTIONS[match.game]
        options = {name: match.config[name] for name in shared} | own
        self.batch = make_batch(match.game, MOVES * SAMPLES, auto_reset=False, **options)

    def observe(self, view: dict) -> None:
        self.determinizer.observe(view)

    def act(self, turn: Turn) -> int:
        if len(turn.legal) == 1 or turn.view.get("phase") == "bidding":
            return turn.legal[0]
        samples = [self.determinizer.sample(turn.number * SAMPLES + n) for n in range(SAMPLES)]
        self.batch.load(samples * MOVES)
        # Try greedy's move and a spread of the others on every sample, and let greedy play on.
        spread = np.linspace(0, len(turn.legal) - 1, MOVES - 1).astype(int)
        moves = np.array([self.batch.house_actions("greedy")[0], *np.take(turn.legal, spread)])
        step = self.batch.step(moves.repeat(SAMPLES))
        while not step.done.all():
            step = self.batch.step(self.batch.house_actions("greedy"))
        seat = (turn.seat - turn.view.get("landlord", 0)) % self.batch.seats  # a landlord is 0
        wins = step.scores[:, seat] > step.scores.mean(axis=1)
        return int(moves[wins.reshape(MOVES, SAMPLES).sum(axis=1).argmax()])
