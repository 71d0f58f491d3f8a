"""POST /v1/classify over HTTP, alone and while a bulk scan runs."""

import asyncio
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlsplit

import requests

from benchmarks.common import Bench, Table, against, tirai_command

CLIENTS = 16
COMMENTS = 20
REQUESTS = 3000
BULK_COMMENTS = 200_000


def run(bench: Bench) -> list[Table]:
    count = bench.size(REQUESTS)
    texts = bench.many(count * COMMENTS)
    batches = [texts[start : start + COMMENTS] for start in range(0, len(texts), COMMENTS)]
    plain = [{"texts": batch} for batch in batches]
    named = [
        {"texts": batch, "authors": [f"@penonton{number}x{n}" for n in range(COMMENTS)]}
        for number, batch in enumerate(batches)
    ]
    analyses = [
        {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}}
        for text in texts[:count]
    ]
    rows = []

    def row(name: str, load: tuple[float, float, float], target: str = "") -> None:
        rows.append([name, *(f"{figure:,.0f}" for figure in load), target])

    with _server(bench.folder / "alone") as (url, _):
        load = _load(f"{url}/v1/classify", plain)
        row("No key", load, against("500 a second, 100 ms", load[0] >= 500 and load[2] < 100))
    with _server(bench.folder / "keyed") as (url, token):
        row("With a key and authors' names", _load(f"{url}/v1/classify", named, token))
        row("Perspective's analyze, 1 comment", _load(f"{url}/v1alpha1/comments:analyze", analyses))
    with _server(bench.folder / "bulk") as (url, token):
        running = _start_scan(url, token, bench.csv(bench.size(BULK_COMMENTS)))
        load = _load(f"{url}/v1/classify", plain, while_true=running)
        row("While a bulk scan runs", load, against("250 ms", load[2] < 250))

    note = (
        f"{CLIENTS} clients on the same machine, each sending its next request at once; "
        f"{COMMENTS} distinct comments a request; `tirai serve` with its defaults, started cold."
    )
    header = ["POST /v1/classify", "Requests a second", "Median, ms", "99th percentile", "Target"]
    return [Table("The API", header, rows, note)]


@contextmanager
def _server(home: Path) -> Iterator[tuple[str, str]]:
    environment = {name: value for name, value in os.environ.items() if "TIRAI_" not in name}
    environment |= {"TIRAI_HOME": str(home), "TIRAI_LOG_LEVEL": "warning"}
    command = tirai_command("serve", "--port", 0)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = next(line for line in process.stdout or () if "token=" in line)
            url, _, token = link.strip().partition("/login?token=")
            yield url, token
        finally:
            process.terminate()


def _start_scan(url: str, token: str, path: Path) -> Callable[[], bool]:
    """Upload a file; the function that is returned says whether its scan still runs."""
    owner = {"Authorization": f"Bearer {token}"}
    with path.open("rb") as file:
        created = requests.post(f"{url}/v1/scans/upload", files={"file": file}, headers=owner)
    created.raise_for_status()
    scan = url + created.headers["Location"]
    return lambda: requests.get(scan, headers=owner).json()["state"] == "running"


def _load(
    url: str, bodies: list[dict], token: str = "", while_true: Callable[[], bool] | None = None
) -> tuple[float, float, float]:
    """Requests a second, and the median and 99th percentile in milliseconds.

    The client is bare sockets, because an HTTP library would take a core from the server.
    """
    address = urlsplit(url)
    head = f"POST {address.path} HTTP/1.1\r\nHost: {address.netloc}\r\n"
    head += f"Authorization: Bearer {token}\r\n" if token else ""
    head += "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n"
    messages = [(head.format(len(body)) + body).encode() for body in map(json.dumps, bodies)]
    waiting = iter(messages)
    times: list[float] = []
    finished = asyncio.Event()

    async def client() -> None:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        while not finished.is_set() and (message := next(waiting, None)):
            began = time.perf_counter()
            writer.write(message)
            headers = (await reader.readuntil(b"\r\n\r\n")).lower()
            length = int(headers.partition(b"content-length:")[2].split()[0])
            body = await reader.readexactly(length)
            if not headers.startswith(b"http/1.1 200"):
                raise RuntimeError(body.decode())
            times.append((time.perf_counter() - began) * 1000)
        finished.set()
        writer.close()

    async def watch() -> None:
        while while_true and not finished.is_set():
            await asyncio.sleep(0.1)
            if not await asyncio.to_thread(while_true):
                finished.set()

    async def everyone() -> None:
        await asyncio.gather(watch(), *(client() for _ in range(CLIENTS)))

    began = time.perf_counter()
    asyncio.run(everyone())
    percentiles = quantiles(times, n=100)
    return len(times) / (time.perf_counter() - began), percentiles[49], percentiles[98]
