from fogline_engines.core.interfaces import *  # noqa: F403 (a public name)
