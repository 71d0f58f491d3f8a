"""docker-compose.yml, as Compose itself reads it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def config(tmp_path):
    """Runs `docker compose config` on a copy, away from any .env in the checkout."""
    compose = shlex.split(os.environ.get("TIRAI_TEST_COMPOSE", "docker compose"))
    if not shutil.which(compose[0]) or subprocess.run([*compose, "version"]).returncode:
        pytest.skip("needs Docker Compose")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    return lambda: subprocess.run(
        [*compose, "config", "--format", "json"], cwd=tmp_path, capture_output=True, text=True
    )


def make_env(folder):
    subprocess.run([sys.executable, folder / "scripts/make_env.py"], check=True)


def test_there_is_no_default_password(config):
    result = config()
    assert result.returncode != 0
    assert "scripts/make_env.py" in result.stderr


def test_four_checked_services_and_only_the_api_is_published(config, tmp_path):
    make_env(tmp_path)
    services = json.loads(config().stdout)["services"]
    assert set(services) == {"api", "worker", "redis", "postgres"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    ports = [(name, p["host_ip"]) for name, each in services.items() for p in each.get("ports", [])]
    assert ports == [("api", "127.0.0.1")]
    password = services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert len(password) > 30
    assert services["api"]["environment"]["PGPASSWORD"] == password
    assert services["api"]["environment"] == services["worker"]["environment"]


def test_secrets_once_made_are_kept(config, tmp_path):
    (tmp_path / ".env").write_text("POSTGRES_PASSWORD=mine\nTIRAI_YOUTUBE_API_KEY=key")
    make_env(tmp_path)
    first = json.loads(config().stdout)["services"]["worker"]["environment"]
    assert (first["PGPASSWORD"], first["TIRAI_YOUTUBE_API_KEY"]) == ("mine", "key")
    make_env(tmp_path)
    assert json.loads(config().stdout)["services"]["worker"]["environment"] == first
