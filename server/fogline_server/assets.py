"""The folders that are installed beside the code."""

from importlib.resources import files
from pathlib import Path

WEB = Path(str(files("fogline_assets") / "web"))
MIGRATIONS = Path(str(files("fogline_assets") / "migrations"))
