"""`fogline.toml`: how to build and run a bot in any language."""

import os
import tomllib
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fogline_server.runners.faults import Fault

MANIFEST = "fogline.toml"
MAX_MANIFEST_BYTES = 65_536

_Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
#: A line for the shell, or a program and its arguments.
_Command = Annotated[_Text | list[_Text], Field(min_length=1)]


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    run: _Command
    build: _Command | None = None
    version: str = ""


def read_manifest(file: Path) -> Manifest:
    with file.open("rb") as opened:
        contents = opened.read(MAX_MANIFEST_BYTES + 1)
    if len(contents) > MAX_MANIFEST_BYTES:
        raise Fault("could_not_build", f"has a {MANIFEST} of more than 64 KiB")
    try:
        # A command that was copied from a web page may have no-break spaces.
        written = tomllib.loads(contents.decode("utf-8-sig").replace("\N{NO-BREAK SPACE}", " "))
        return Manifest.model_validate({key.lower(): value for key, value in written.items()})
    except UnicodeDecodeError:
        cause = "save it as UTF-8"
    except ValidationError as error:
        first = max(error.errors(), key=lambda each: each["type"] == "extra_forbidden")
        cause = {
            "extra_forbidden": f"{first['loc'][0]} is none of run, build and version",
            "missing": 'it needs a command, as in: run = "node bot.js"',
        }.get(first["type"], f"{first['loc'][0]} should be text that is not empty, and has no NUL")
    except (ValueError, RecursionError) as error:
        cause = f'{error}. Write it as in: run = "node bot.js"'
    raise Fault("could_not_build", f"has a bad {MANIFEST}", cause)


def arguments_of(command: str | list[str]) -> list[str]:
    if isinstance(command, list):
        return command
    return ["/bin/sh", "-c", command] if os.name == "posix" else ["cmd", "/c", command]
