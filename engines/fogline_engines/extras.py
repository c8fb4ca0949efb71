from fogline_engines.core.interfaces import *  # noqa: F403 (a public name)
from fogline_engines.core.text import Text, find_label, folded, tidied  # noqa: F401
