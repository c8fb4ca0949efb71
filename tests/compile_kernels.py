"""Compiles what the tests share, a game to each core: `fogline compile`, and the batches too."""

from concurrent.futures import ProcessPoolExecutor

from fogline_engines import Batched, game_names, get_game, make_batch
from fogline_engines.adapters import make_vector_env
from fogline_server.offered_games import OfferedGames
from fogline_server.runtime import tune_collector
from fogline_server.warm_up import compile_kernels


def compile_game(name):
    compile_kernels(OfferedGames.parse(name))
    if isinstance(get_game(name), Batched):
        batch = make_batch(name, 1)
        batch.reset()
        for bot in batch.house_bots:
            batch.step(batch.house_actions(bot))
        make_vector_env(name, 1).reset()


if __name__ == "__main__":
    with ProcessPoolExecutor(initializer=tune_collector) as pool:
        list(pool.map(compile_game, game_names()))
