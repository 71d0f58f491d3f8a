"""`tirai serve` in a process of its own, on a free port."""

import os
import re
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    token: str
    _errors: IO[str]

    @property
    def login_url(self):
        return f"{self.url}/login?token={self.token}"

    @property
    def owner(self):
        """The headers that make a request the owner's."""
        return {"Authorization": f"Bearer {self.token}"}

    def log(self):
        self._errors.seek(0)
        return self._errors.read()


@contextmanager
def serve(home, *arguments, env=None, port=0):
    command = [sys.executable, "-m", "tirai_cli", "serve", "--port", str(port), *arguments]
    environment = os.environ | {"TIRAI_HOME": str(home)} | (env or {})
    with (
        tempfile.TemporaryFile("a+") as errors,
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        deadline = threading.Timer(120, process.kill)
        deadline.start()
        try:
            links = (re.search(r"(\S+)/login\?token=(\S+)", line) for line in process.stdout)
            link = next(filter(None, links), None)
            deadline.cancel()
            if link is None:
                errors.seek(0)
                raise RuntimeError(f"tirai serve did not start:\n{errors.read()}")
            yield Server(process, link[1], link[2], errors)
        finally:
            deadline.cancel()
            process.terminate()
