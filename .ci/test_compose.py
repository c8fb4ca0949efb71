"""What can be checked of the image and the compose file without a Docker engine."""

import json
import os
import shutil
import subprocess

import pytest

from tests.harness import ROOT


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
    assert len(set(secrets.values())) == 3 and {len(s) for s in secrets.values()} == {48}
    assert make_env(project) == secrets
    assert (project / ".env").stat().st_mode & 0o777 == 0o600


def test_the_choice_of_games_reaches_the_server(project):
    make_env(project)
    with (project / ".env").open("a") as file:
        print("FOGLINE_GAMES=lux, pennies", file=file)
    server = json.loads(compose(project).stdout)["services"]["fogline"]
    assert server["environment"]["FOGLINE_GAMES"] == "lux, pennies"


@pytest.mark.parametrize(
    ("profile", "published", "others"),
    [
        ([], "fogline", {"postgres"}),
        (["--profile=demo"], "fogline", {"postgres", "demo"}),
        (["--profile=gpu"], "fogline-gpu", {"postgres"}),
        (["--profile=cluster"], "proxy", {"postgres", "nats", "node"}),
    ],
)
def test_each_profile_publishes_one_service(project, profile, published, others):
    secrets = make_env(project)
    run = compose(project, *profile)
    assert (run.returncode, run.stderr) == (0, "")
    services = json.loads(run.stdout)["services"]
    assert services.keys() == {published, *others}
    assert [name for name, service in services.items() if "ports" in service] == [published]
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] == secrets["POSTGRES_PASSWORD"]
