"""Testing that the sandbox starts here, and that it confines. Nothing runs in one that fails."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from fogline_server.errors import NoSandbox
from fogline_server.runners.processes.limits import Limits
from fogline_server.runners.processes.process import BotProcess, Launch

#: Prints what is wrong. It is given a file outside, and the host's namespaces.
_PROBE = """
import os, sys
import fogline_client.process.main
if os.path.exists(sys.argv[1]):
    print("a file outside it can be seen")
for kind in ("pid", "net", "ipc", "user"):
    if os.readlink(f"/proc/self/ns/{kind}") in sys.argv:
        print(f"it shares the host's {kind} namespace")
if os.access("/usr", os.W_OK) or os.getuid() == 0:
    print("it runs as root, or can change the system's files")
"""
_NAMESPACES = (
    "It needs unprivileged user namespaces. On Ubuntu 24.04 and later, allow them with "
    "`sysctl kernel.apparmor_restrict_unprivileged_userns=0`. Under Docker, run with "
    "`--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
    "--security-opt systempaths=unconfined`, as a user other than root"
)
#: By a part of bubblewrap's message.
_REMEDIES = {
    "Unknown option": "It needs bubblewrap 0.8 or later",
    "namespace": _NAMESPACES,
    "not permitted": _NAMESPACES,
    "uid map": _NAMESPACES,
    "": "Everyone must be able to read Python and its packages; if they lie elsewhere, name their "
    "folders in FOGLINE_SANDBOX_PATHS",
}


async def check_sandbox() -> None:
    """Raises NoSandbox with the cause and the remedy."""
    if sys.platform != "linux":
        raise NoSandbox("the sandbox needs Linux. Run the bots there, or without a sandbox")
    for program, package in (("bwrap", "bubblewrap"), ("prlimit", "util-linux")):
        if not shutil.which(program):
            raise NoSandbox(
                f"the sandbox needs {program}. Install it, as in: apt install {package}"
            )
    try:
        cause = await _probe()
    except NoSandbox as error:
        cause = str(error)
    if cause:
        remedy = next(text for sign, text in _REMEDIES.items() if sign in cause)
        raise NoSandbox(f"the sandbox does not work here: {cause.rstrip('.')}. {remedy}")


async def _probe() -> str:
    namespaces = [os.readlink(link) for link in Path("/proc/self/ns").iterdir()]  # noqa: PTH115, ASYNC240
    with tempfile.NamedTemporaryFile() as outside:
        return "; ".join((await run_script(_PROBE, outside.name, *namespaces)).splitlines())


async def run_script(script: str, *arguments: str) -> str:
    """What a Python script of ours prints in a sandbox. Raises NoSandbox."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # noqa: PTH101
        command = [sys.executable, "-c", script, *arguments]
        limits = Limits.model_construct()
        process = await BotProcess.start(
            Launch(command, Path(folder), limits, True), lambda _: None
        )
        try:
            printed = (await process.stdout.read()).decode()
            fault = await process.ended()
            if not process.succeeded:
                raise NoSandbox(f"Python {fault.detail}")
            return printed
        finally:
            await process.close()
