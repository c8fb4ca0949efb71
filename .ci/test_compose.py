"""What can be checked of the image and the compose file without a Docker engine."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx
import pytest

from fogline_server.runners.processes.limits import Limits
from fogline_server.settings import Settings
from tests.harness import ROOT, Process
from tests.polling import eventually
from tests.ports import free_port


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "docker", tmp_path / "docker")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    return tmp_path


def compose(project, *arguments):
    command = ["docker-compose", *arguments, "config", "--format=json"]
    bare = {"PATH": os.environ["PATH"]}
    return subprocess.run(command, cwd=project, env=bare, capture_output=True, text=True)


def make_env(project):
    subprocess.run([project / "docker/make-env.sh"], check=True)
    return dict(line.split("=") for line in (project / ".env").read_text().splitlines())


def test_the_dockerfile_passes_hadolint():
    subprocess.run(["hadolint", ROOT / "Dockerfile"], check=True)


def test_there_is_no_default_password(project):
    refusal = compose(project)
    assert refusal.returncode and "run docker/make-env.sh first" in refusal.stderr


def test_secrets_are_made_once_and_for_their_owner_alone(project):
    secrets = make_env(project)
    assert len(set(secrets.values())) == 4 and {len(s) for s in secrets.values()} == {48}
    assert make_env(project) == secrets
    assert (project / ".env").stat().st_mode & 0o777 == 0o600


def services_of(project, *arguments, added=""):
    """Those that would run, after `added` is appended to .env."""
    with (project / ".env").open("a") as file:
        print(added, file=file)
    run = compose(project, *arguments)
    assert (run.returncode, run.stderr) == (0, "")
    services = json.loads(run.stdout)["services"]
    return {name: service for name, service in services.items() if service.get("scale", 1)}


def test_an_older_env_starts_no_runner_until_the_token_is_added(project):
    older = "FOGLINE_ADMIN_TOKEN=a\nPOSTGRES_PASSWORD=b\nNATS_PASSWORD=c"
    assert services_of(project, added=older).keys() == {"postgres", "fogline"}
    (project / ".env").write_text(older)
    secrets = make_env(project)
    assert (secrets["NATS_PASSWORD"], len(secrets["FOGLINE_RUNNER_TOKEN"])) == ("c", 48)
    assert services_of(project)["runner"]["scale"] == 1
    assert services_of(project, added="FOGLINE_RUNNERS=10")["runner"]["scale"] == 10


def test_every_setting_reaches_the_server_or_the_runner(project):
    make_env(project)
    assert services_of(project)["fogline"]["environment"]["FOGLINE_UPLOADS"] == "entrants"
    by_compose = {"data_dir", "database_url", "device", "nats_url"}
    servers = {f"FOGLINE_{name.upper()}" for name in Settings.model_fields.keys() - by_compose}
    runners = {f"FOGLINE_BOT_{name.upper()}" for name in Limits.model_fields}
    added = [f"{name}=as, chosen" for name in servers | runners]
    added += ["FOGLINE_RUNNER_PACKAGES=rustc golang", "FOGLINE_RUNNER_LIBRARIES=scipy"]
    services = services_of(project, "--profile=cluster", added="\n".join(added))
    for service, names in (("node", servers), ("runner", runners)):
        given = services[service]["environment"]
        assert {name for name in names if given.get(name) != "as, chosen"} == set()
    assert services["runner"]["build"]["args"] == {"PACKAGES": "rustc golang", "LIBRARIES": "scipy"}


@pytest.mark.parametrize(
    ("profile", "site", "others"),
    [
        ("", "fogline", set()),
        ("another-projects", "fogline", set()),
        ("demo", "fogline", {"demo"}),
        ("gpu", "fogline-gpu", set()),
        ("cluster", "proxy", {"nats", "node"}),
    ],
)
def test_each_profile_has_one_site_and_its_runner_reaches_nothing_else(
    project, profile, site, others
):
    secrets = make_env(project)
    added = f"COMPOSE_PROFILES={profile}" + "\nFOGLINE_SINGLE_SERVER=0" * (site != "fogline")
    services = services_of(project, added=added)
    assert services.keys() == {site, "postgres", "runner", *others}
    assert [name for name, service in services.items() if "ports" in service] == [site]
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] == secrets["POSTGRES_PASSWORD"]
    runner = services.pop("runner")
    assert [name for name, secret in secrets.items() if secret in json.dumps(runner)] == [
        "FOGLINE_RUNNER_TOKEN"
    ]
    reached = [n for n, s in services.items() if s["networks"].keys() & runner["networks"].keys()]
    assert reached == [site] and services[site]["networks"]["runners"]["aliases"] == ["site"]
    assert not runner.keys() & {"privileged", "cap_add", "volumes", "user"}


class Node(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"{self.server.server_address[0]} {self.path}".encode())


def test_the_proxy_gives_each_nodes_metrics_an_address_of_their_own(project, monkeypatch):
    make_env(project)
    proxy = services_of(project, "--profile=cluster")["proxy"]
    assert proxy["environment"]["NODE_PREFIX"] == "fogline-node-"
    front, back = free_port(), free_port()
    text = (project / "docker/Caddyfile").read_text()
    text = text.replace("\n:8000 {", f"\n:{front} {{\nbind 127.0.0.1").replace("8000", str(back))
    (project / "Caddyfile").write_text("{\nadmin off\npersist_config off\n}\n" + text)
    monkeypatch.setenv("NODE_PREFIX", "127.0.0.")
    monkeypatch.setenv("XDG_DATA_HOME", str(project))

    def get(path):
        with suppress(httpx.ConnectError):
            return httpx.get(f"http://127.0.0.1:{front}{path}").text

    with ExitStack() as stack:
        for number in (1, 2):
            node = stack.enter_context(HTTPServer((f"127.0.0.{number}", back), Node))
            Thread(target=node.serve_forever).start()
            stack.callback(node.shutdown)
        command = ["caddy", "run", "--config", project / "Caddyfile"]
        stack.enter_context(Process(command, project / "log"))
        assert eventually(lambda: get("/metrics/2")) == "127.0.0.2 /metrics"
        assert {get("/metrics") for _ in range(4)} == {"127.0.0.1 /metrics"}
