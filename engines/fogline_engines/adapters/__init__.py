"""PettingZoo, Gymnasium and Stable-Baselines3 environments for every game that has tensors."""

from fogline_engines.core.optional import needing_extra

with needing_extra("train", "a training environment"):
    from fogline_engines.adapters.flat import FlatEnv, make_sb3_env
    from fogline_engines.adapters.multi_agent import AECEnv, ParallelEnv
    from fogline_engines.adapters.opponents import OpponentPool
    from fogline_engines.adapters.single_agent import GymEnv
    from fogline_engines.adapters.vector import make_vector_env

__all__ = [
    "AECEnv",
    "FlatEnv",
    "GymEnv",
    "OpponentPool",
    "ParallelEnv",
    "make_sb3_env",
    "make_vector_env",
]
