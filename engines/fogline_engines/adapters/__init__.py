"""PettingZoo and Gymnasium environments for every game that has tensors."""

from fogline_engines.core.optional import needing_extra

with needing_extra("train", "a training environment"):
    from fogline_engines.adapters.multi_agent import AECEnv, ParallelEnv
    from fogline_engines.adapters.single_agent import GymEnv
    from fogline_engines.adapters.vector import make_vector_env

__all__ = ["AECEnv", "GymEnv", "ParallelEnv", "make_vector_env"]
