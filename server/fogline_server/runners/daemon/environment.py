"""Finding out, from inside a sandbox, which languages and libraries a bot has there."""

import orjson

from fogline_server.runners.processes.limits import Limits
from fogline_server.runners.protocol import Environment
from fogline_server.runners.sandbox_check import run_script

#: Programs that may be installed, each with the argument that makes it print its version.
_PROGRAMS = {
    **dict.fromkeys(("python", "pypy3", "node", "gcc", "g++", "clang", "make"), "--version"),
    **dict.fromkeys(("cmake", "rustc", "cargo", "dotnet", "ruby", "julia", "ghc"), "--version"),
    **dict.fromkeys(("java", "javac", "kotlinc"), "-version"),
    **dict.fromkeys(("go", "zig"), "version"),
}
_SURVEY = r"""
import importlib.metadata, json, re, shutil, subprocess, sys
languages = {}
for name, argument in json.loads(sys.argv[1]).items():
    if shutil.which(name):
        run = subprocess.run([name, argument], capture_output=True, text=True, input="")
        if run.returncode == 0 and (found := re.search(r"\d+(\.\d+)+", run.stdout + run.stderr)):
            languages[name] = found[0]
libraries = {each.name: each.version for each in importlib.metadata.distributions() if each.name}
print(json.dumps({"languages": languages, "libraries": libraries}))
"""


async def survey(limits: Limits) -> Environment:
    found = orjson.loads(await run_script(_SURVEY, orjson.dumps(_PROGRAMS).decode()))
    return Environment(**found, limits=limits.model_dump())
