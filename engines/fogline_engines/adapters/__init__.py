"""PettingZoo and Gymnasium environments for every game that has tensors."""

from fogline_engines.optional import needing_extra

with needing_extra("train", "a training environment"):
    from fogline_engines.adapters.multi_agent import AECEnv, ParallelEnv

__all__ = ["AECEnv", "ParallelEnv"]
