from fogline_engines.rendering.pictures import *  # noqa: F403 (a public name)
