from fogline_engines.testing.conformance import *  # noqa: F403 (a public name)
