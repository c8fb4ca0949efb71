"""The entrants that `fogline tournament run` runs itself, each in a process of its own."""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from fogline_server.runners import keeper

LINES_SHOWN = 6
_STOP_WITHIN_S = 5


@dataclass
class LocalBot:
    name: str
    spec: str
    folder: Path
    log: Path
    server: str
    token: str = field(repr=False)
    starts: int = 0
    _process: "subprocess.Popen[bytes] | None" = None

    def start(self) -> None:
        command = [sys.executable, "-P", "-m", "fogline_server.cli", "bot"]
        command += ["--server", self.server, "--", self.spec]
        if os.name == "posix":  # so that it ends with us, even if we are killed outright
            command = [sys.executable, "-I", "-S", keeper.__file__, str(os.getpid()), *command]
        inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith("FOGLINE_")}
        self.starts += 1
        with self.log.open("ab") as output:
            self._process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=inherited | {"FOGLINE_TOKEN": self.token},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl-C must not cost it the match that it is in
            )

    @property
    def has_exited(self) -> bool:
        return self._process is not None and self._process.poll() is not None

    def last_words(self) -> str:
        with self.log.open("rb") as output:
            output.seek(max(self.log.stat().st_size - 2000, 0))
            lines = output.read().decode(errors="replace").splitlines()[-LINES_SHOWN:]
        return "".join(f"\n    {line}" for line in lines)


def stop_all(bots: list[LocalBot]) -> None:
    processes = [bot._process for bot in bots if bot._process]
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(_STOP_WITHIN_S)
        except subprocess.TimeoutExpired:
            process.kill()
