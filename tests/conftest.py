"""Fixtures for every test: a private data folder, the corpora, and the command line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.fixtures.services", "tests.standins.fixtures"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# Before any fixture runs, so that no test can reach a developer's own database or keys.
for _name in [name for name in os.environ if name.startswith("TIRAI_")]:
    if _name != "TIRAI_CORPORA" and not _name.startswith("TIRAI_TEST_"):
        del os.environ[_name]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty TIRAI_HOME."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TIRAI_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def corpora():
    """The folder that TIRAI_CORPORA names."""
    if not os.environ.get("TIRAI_CORPORA"):
        pytest.skip("needs TIRAI_CORPORA; `tirai corpora download` fills such a folder")
    return Path(os.environ["TIRAI_CORPORA"]).resolve()


@pytest.fixture
def run_tirai():
    """Runs `tirai` in a process of its own: `run_tirai("classify", "-", input="halo")`."""

    def run(*arguments, input="", timeout=120, **options):
        command = [sys.executable, "-m", "tirai_cli", *map(str, arguments)]
        return subprocess.run(
            command, input=input, capture_output=True, encoding="utf-8", timeout=timeout, **options
        )

    return run
