from fogline_server.contests.tournament.model import Tournament

RULES = (
    "Everyone plays everyone, with the first seat shared out evenly. "
    "A match starts as soon as both of its players are free, whatever its round."
)


def plan(tournament: Tournament) -> None:
    if tournament.pairings:
        return
    seeds = tournament.header.seeds
    # The circle method: in each round, places on a circle of odd size meet their mirror images.
    # The one on the axis meets the entrant left off the circle, or rests if there is none.
    circle = len(seeds) - 1 + len(seeds) % 2
    for turn in range(circle):
        meetings = [
            ((turn + step) % circle, (turn - step) % circle) for step in range(1, circle // 2 + 1)
        ]
        if circle < len(seeds):
            meetings.append((turn, circle))
        for table, meeting in enumerate(meetings, 1):
            places = sorted(meeting, reverse=sum(meeting) % 2 == 0)
            tournament.pair_matchup(turn + 1, table, [seeds[place] for place in places])
