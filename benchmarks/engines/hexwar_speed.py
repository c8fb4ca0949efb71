"""CPU time for an action with its next mask and views, on `front` and on ten copies of it.

python -m benchmarks.engines.hexwar_speed [--seconds 5]
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

from fogline_engines import Chance, Seed
from fogline_engines.hexwar import GAME, HexwarEnv
from fogline_engines.hexwar.formats.scenario_files import built_in
from fogline_engines.training.tensors import Ids, id_mask

SIDE = 30


def tiled(across: int, down: int) -> dict[str, Any]:
    """The same four teams, with a copy of the map and its units in each tile."""
    data = built_in("front").data
    hexes, units = [], []
    for column in range(across):
        for row in range(down):
            dq, dr = SIDE * column + SIDE // 2 * (down - 1 - row), SIDE * row
            for source, copies in ((data["map"], hexes), (data["units"], units)):
                copies += [e | {"pos": [e["pos"][0] + dq, e["pos"][1] + dr]} for e in source]
    return {"map": hexes, "units": [u | {"agent_id": f"u{n}"} for n, u in enumerate(units)]}


def hosted(scenario: dict[str, Any]) -> Callable[[], None]:
    """What a server does: check, apply, every viewer's view, and the next seat's mask."""
    config = GAME.read_config({"scenario": scenario, "max_episode_steps": 60})
    chance, viewers = Chance(Seed.of(0)), (0, 1, 2, 3, "public")

    def actions() -> Any:
        while True:
            state = GAME.start(config, Seed.of(0), [None] * 4)
            while state.to_act:
                (seat,) = state.to_act
                views = [state.view(viewer) for viewer in viewers]
                legal = state.legal(seat)
                id_mask(Ids(views[seat]["action_count"]), legal)
                state.apply({seat: state.check(seat, chance.choice(legal))})
                yield

    return actions().__next__


def local(scenario: dict[str, Any]) -> Callable[[], None]:
    """`HexwarEnv.step`, which also builds the 16 planes."""
    env = HexwarEnv(scenario=scenario, max_episode_steps=60)
    env.reset(seed=0)

    def step() -> None:
        if env.step(env.random_action())[4]["next_team"] == -1:
            env.reset()

    return step


def microseconds(step: Callable[[], None], seconds: float) -> float:
    step()  # the first loads kernels
    steps, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        step()
        steps += 1
    return 1e6 * spent / steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="of CPU for each figure")
    seconds = parser.parse_args().seconds
    print("| | 40 units, 900 hexes | 400 units, 9,000 hexes | Growth |\n" + "|---" * 4 + "|")
    for name, stepper in (("Hosted", hosted), ("`HexwarEnv.step`", local)):
        small, large = (microseconds(stepper(tiled(*s)), seconds) for s in ((1, 1), (5, 2)))
        print(f"| {name} | {small:,.0f} µs | {large:,.0f} µs | {large / small:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
