from fogline_engines.training.tensors import *  # noqa: F403 (a public name)
