import socket
from functools import cache

import pytest

from tirai_cli.main import main


@pytest.fixture(scope="session")
def quick_run(corpora, tmp_path_factory):
    """The folder of a recipe's quick run, made once, by the command, with no network."""

    def refuse(*arguments):
        raise AssertionError("A quick run must not use the network.")

    @cache
    def run(name):
        folder = tmp_path_factory.mktemp(name)
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as end:
            patch.setattr(socket, "getaddrinfo", refuse)
            main(["reproduce", name, "--quick", "--output", str(folder)])
        assert not end.value.code
        return folder

    return run
