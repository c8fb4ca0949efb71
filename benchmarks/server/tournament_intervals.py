"""How often a tournament's 95% intervals hold the truth, among entrants of known strength."""

from tests.server.contests.tournament.strength_simulation import coverage

SPREADS_ELO = (100, 200, 400)
CASES = [
    ("round robin of 8", 150, 8, {}),
    ("round robin of 60", 20, 60, {}),
    ("Swiss of 60, 6 rounds", 20, 60, {"format": "swiss"}),
    ("knockout of 32, best of 3", 40, 32, {"format": "knockout", "best_of": 3}),
    ("tables of 4 among 20", 60, 20, {"seats": 4}),
]

if __name__ == "__main__":
    print(f"{'strength / rank, at a spread of':32}", *(f"{s:9} Elo" for s in SPREADS_ELO))
    for label, tournaments, size, settings in CASES:
        shares = (coverage(tournaments, size, spread, spread, **settings) for spread in SPREADS_ELO)
        print(f"{label:32}", *(f"{strength:7.1%} / {rank:.0%}" for strength, rank in shares))
