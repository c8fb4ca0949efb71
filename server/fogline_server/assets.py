"""The folders that are installed beside the code."""

from importlib.resources import files
from pathlib import Path

#: Laid out as the repository is, so that the manual's links hold.
ASSETS = Path(str(files("fogline_assets") / "web")).parent
WEB = ASSETS / "web"
MIGRATIONS = ASSETS / "migrations"
DOCS = ASSETS / "docs"
EXAMPLES = ASSETS / "examples"
