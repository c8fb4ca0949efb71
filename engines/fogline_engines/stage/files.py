from fogline_engines.stage.formats.files import *  # noqa: F403 (a public name)
