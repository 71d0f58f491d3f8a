"""The public corpora: where they lie, how to get them, and their rows."""

import csv
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import urlopen

from tirai.errors import TiraiError
from tirai.settings import load_settings

ORIGIN = "https://raw.githubusercontent.com"
SOURCES = Path(__file__).with_name("sources.csv")

_LATIN_1 = ("ibrohim2019/", "indobertweet-folds/", "alfina2017/")
_TABS: dict[str, Any] = {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
_LAYOUTS: dict[str, dict[str, Any]] = {
    "alfina2017/": _TABS,
    "hurtlex-id/": _TABS,
    "idsa/": _TABS,
    "indo-collex/": _TABS,
    "indonlu/smsa": _TABS | {"fieldnames": ["text", "label"]},
    "ibrohim2019/new_kamusalay": {"fieldnames": ["slang", "formal"]},
    "youtube-bullying/": {"delimiter": ";"},
}


def folder() -> Path:
    """TIRAI_CORPORA, or else `corpora` in the data folder."""
    settings = load_settings()
    return settings.corpora or settings.home / "corpora"


def path(file: str) -> Path:
    """Where `file`, a name from `sources.csv`, lies."""
    found = folder() / file
    if not found.is_file():
        raise TiraiError(
            f"The corpus file {found} is missing. Run `tirai corpora download`, "
            "or set TIRAI_CORPORA to a folder that holds the corpora."
        )
    return found


def rows(file: str) -> list[dict[str, str]]:
    """The rows of a corpus file, by column name, with the text as its authors saved it."""
    encoding = "latin-1" if file.startswith(_LATIN_1) else "utf-8-sig"
    layout = next((each for prefix, each in _LAYOUTS.items() if file.startswith(prefix)), {})
    csv.field_size_limit(2**30)
    with path(file).open(encoding=encoding, errors="replace", newline="") as lines:
        return list(csv.DictReader(lines, restval="", **layout))


def sources() -> list[dict[str, str]]:
    """Each file's name here, and its repository, commit, path and SHA-256 upstream."""
    with SOURCES.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def download(into: Path, origin: str = ORIGIN) -> Iterator[tuple[str, bool]]:
    """Get each file that `into` lacks. Yields its name, and whether it had to be fetched."""
    for source in sources():
        target = into / source["file"]
        if missing := not target.exists():
            data = _fetch(source, origin)
            target.parent.mkdir(parents=True, exist_ok=True)
            partial = target.with_name(target.name + ".partial")
            partial.write_bytes(data)
            partial.replace(target)
        yield source["file"], missing


def _fetch(source: dict[str, str], origin: str) -> bytes:
    url = f"{origin}/{source['repo']}/{source['commit']}/{quote(source['path'])}"
    try:
        with urlopen(url, timeout=60) as response:
            data: bytes = response.read()
    except OSError as error:
        raise TiraiError(
            f"Cannot download {url}: {error}. Run the command again to go on."
        ) from None
    if hashlib.sha256(data).hexdigest() != source["sha256"]:
        raise TiraiError(f"{url} does not have its pinned SHA-256, so it was not kept.")
    return data
