"""PostgreSQL and NATS servers of the tests' own, on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.harness import Process, Server, skip_unless
from tests.ports import free_port

_numbers = count()


def find_program(name, package):
    """Debian keeps both servers off a user's PATH."""
    others = ["/usr/sbin", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
    found = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, others)))
    skip_unless(found, f"{package} is not installed")
    return found


class Postgres:
    def __init__(self, *settings):
        """Each is `name=value`."""
        self._settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=''", *settings]

    def __enter__(self):
        self._programs = Path(find_program("initdb", "PostgreSQL")).resolve().parent
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._folder = Path(tempfile.mkdtemp(prefix="fogline-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._data, self.port = self._folder / "data", free_port()
        self._run("initdb", "--username=fogline", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = " -c ".join([f"-p {self.port}", *self._settings])
        self._run("pg_ctl", "start", "--log", self._folder / "log", "--options", options)

    def stop(self):
        """As in a power cut: without a checkpoint, and without telling its clients."""
        if (self._data / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--mode=immediate")

    @property
    def pid(self):
        return int((self._data / "postmaster.pid").read_text().split()[0])

    def new_database(self):
        """The URL of an empty database."""
        name, server = f"test_{next(_numbers)}", f"postgresql://fogline@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments, "--pgdata", self._data]
        environment = os.environ | {"LC_ALL": "C"}
        run = subprocess.run(
            command, user=self._user, cwd=self._folder, env=environment, capture_output=True
        )
        assert run.returncode == 0, run.stderr.decode()


class Nats:
    def __init__(self, folder, *options):
        self._program, self._folder = find_program("nats-server", "NATS"), folder
        self._options = options
        self._port = free_port()
        self.url = f"nats://fogline:sesame@127.0.0.1:{self._port}"

    def start(self):
        command = [self._program, "--jetstream", "--store_dir", self._folder / "nats"]
        command += ["--addr", "127.0.0.1", "--port", self._port]
        command += ["--user", "fogline", "--pass", "sesame", *self._options]
        self.process = Process(command, self._folder / f"nats-{next(_numbers)}.log")
        self.process.wait_for("(Server is ready)")
        return self

    def kill(self, *, lose_data=False):
        self.process.stop(signal.SIGKILL)
        if lose_data:
            shutil.rmtree(self._folder / "nats")

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


@contextmanager
def three_nats_servers(folder):
    routes = [f"nats://127.0.0.1:{free_port()}" for _ in range(3)]
    with ExitStack() as stack:
        servers = []
        for number, route in enumerate(routes):
            (own := folder / f"server-{number}").mkdir()
            options = ["--name", own.name, "--cluster_name", "test", "--cluster", route]
            servers.append(stack.enter_context(Nats(own, *options, "--routes", ",".join(routes))))
        yield servers


@contextmanager
def cluster(folder, postgres, *capacities):
    """Nodes that start together on an empty database. Yields them, and their NATS."""
    with ExitStack() as stack:
        nats = stack.enter_context(Nats(folder))
        shared = {"database_url": postgres.new_database(), "nats_url": nats.url}
        nodes = [Server(folder, capacity=capacity, **shared) for capacity in capacities]
        for node in nodes:
            stack.push(node.launch())
        yield [node.await_ready() for node in nodes], nats
