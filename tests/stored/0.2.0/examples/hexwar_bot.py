"""A Hexwar bot that attacks the nearest enemy, refuels when low, and otherwise explores."""

import random
from contextlib import suppress

from fogline_client import Bot, Match, Turn
from fogline_engines.hexwar import NoPlan, Planner, distance

END_OF_TURN = 0


class Raider(Bot):
    def start(self, match: Match) -> None:
        self.planner = Planner(match.config)

    def observe(self, view: dict) -> None:
        self.planner.observe(view)

    def act(self, turn: Turn) -> dict | int:
        for unit in turn.view["units"]:
            if unit["team_id"] == turn.seat and not unit["commenced_action"]:
                self.command(unit, turn.view["enemies"])
                if step := self.planner.todo_action(unit["agent_id"]):
                    return step
        return END_OF_TURN

    def command(self, unit: dict, enemies: list[dict]) -> None:
        planner, me = self.planner, unit["agent_id"]
        if enemies:
            planner.clear(me)  # whatever it was doing can wait
        for enemy in sorted(enemies, key=lambda enemy: distance(enemy["pos"], unit["pos"])):
            with suppress(NoPlan):
                planner.attack(me, enemy["agent_id"])  # this rearms and closes in as needed
                return
        if not planner.queue(me):
            with suppress(NoPlan):
                if unit["passengers"]:
                    planner.release(me, 0, unit["pos"])  # taken, so the planner picks a hex
                elif unit["fuel"] < unit["max_fuel"] / 3:
                    planner.supply(me)
                else:
                    planner.move(me, random.choice(list(planner.board.terrain)))
