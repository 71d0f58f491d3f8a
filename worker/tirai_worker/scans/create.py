"""Storing a new scan: of links and files, of posted comments, or of the sample."""

import json
from collections.abc import Mapping, Sequence
from datetime import timedelta
from importlib.resources import files as package_files
from typing import Any, Literal

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai_worker.collectors.base import Comment
from tirai_worker.collectors.targets import Target, TargetError, parse_target
from tirai_worker.scans.models import PostedComment, Scan, ScanOptions
from tirai_worker.scans.state import settle
from tirai_worker.scans.status import get_scan
from tirai_worker.store import Store, batches, now
from tirai_worker.store import tables as t
from tirai_worker.uploads import TooLarge, Upload

MAX_TARGETS = 5000
MAX_POSTED = 20_000

_DEFAULTS = ScanOptions.model_validate({})
_BLANK_TARGET = dict.fromkeys(["options", "reason", "message", "run_at", "expected"]) | {
    "live": False
}


def create_scan(
    store: Store,
    links: Sequence[str] = (),
    options: ScanOptions = _DEFAULTS,
    *,
    files: Sequence[Upload] = (),
    refused: Mapping[str, str] = {},
) -> Scan:
    """Scan links and uploads. A link is never taken for a path.

    Bad links, and whatever the caller `refused` (by its name, with the cause), are reported as
    failed targets while the rest go on. If nothing is left, the scan is not created.
    """
    if len(links) + len(files) > MAX_TARGETS:
        raise TooLarge(f"A scan may have at most {MAX_TARGETS:,} targets.")
    if options.watch and files:
        raise TiraiError("A file cannot be watched. Scan it instead.")
    failures = dict(refused)
    parsed: dict[Target, str] = {}
    for link in filter(None, map(str.strip, links)):
        try:
            parsed.setdefault(parse_target(link), link)
        except TargetError as error:
            failures[link] = str(error)
    if not parsed and not files:
        causes = list(failures.values())[:5]
        raise TargetError("\n".join(causes) or "Give at least one link or file to scan.")

    due = {"state": "running", "run_at": now()}
    targets = [
        _target(link, found.platform, found.kind, found.ref, **due)
        | {"live": options.watch or found.kind in ("chat", "stream")}
        for found, link in parsed.items()
    ]
    targets += [
        _target(file.name, "file", "file", str(file.id), options={"column": file.column}, **due)
        | {"expected": file.lines}
        for file in files
    ]
    targets += [
        _target(name, "none", "none", "", state="failed", reason="bad_target", message=cause)
        for name, cause in failures.items()
    ]
    with store.write() as db:
        scan_id = _insert(store, db, options, targets)
        uploads = t.uploads.update().where(t.uploads.c.id.in_([file.id for file in files]))
        db.execute(uploads.values(scan_id=scan_id))
    return get_scan(store, scan_id)


def create_posted_scan(
    store: Store,
    comments: Sequence[PostedComment],
    options: ScanOptions = _DEFAULTS,
    *,
    platform: Literal["youtube", "x"] | None = None,
    url: str | None = None,
) -> Scan:
    """Scan comments that the caller brings. `url` is only a label, and is never fetched."""
    if not comments:
        raise TiraiError("There are no comments to scan.")
    if len(comments) > MAX_POSTED:
        raise TooLarge(f"At most {MAX_POSTED:,} comments can be posted. Upload a file instead.")
    container = _container(url, platform)
    rows = [
        batches.waiting(
            Comment(
                id=posted.id or "",
                text=posted.text,
                platform=platform or "file",
                container_id=container,
                parent_id=posted.parent_id,
                author_name=posted.author,
                author_id=posted.author_id,
                published_at=posted.published_at,
            ),
            url=posted.url if _container(posted.url, platform) else None,
        )
        for posted in comments
    ]
    target = _target(url or "Posted comments", platform or "file", "page", container or "")
    titles = {container: options.name} if container and options.name else {}
    return _create_collected(store, options, target, rows, titles)


def create_sample_scan(store: Store) -> Scan:
    """Scan the built-in, model-written comments of an invented channel."""
    sample = json.loads(package_files(__package__).joinpath("sample.json").read_text("utf-8"))
    rows: list[batches.Waiting] = []
    titles = {}
    for number, video in enumerate(sample["videos"], start=1):
        titles[f"sample-{number}"] = video["title"]
        for hours_ago, author, text in video["comments"]:
            comment = Comment(
                id=str(len(rows) + 1),
                text=text,
                platform="file",
                container_id=f"sample-{number}",
                author_name=author,
                published_at=now() - timedelta(hours=hours_ago),
            )
            rows.append(batches.waiting(comment))
    target = _target(sample["name"], "file", "sample", "")
    return _create_collected(store, _DEFAULTS, target, rows, titles)


def _create_collected(
    store: Store,
    options: ScanOptions,
    target: dict[str, Any],
    rows: Sequence[batches.Waiting],
    titles: Mapping[str, str],
) -> Scan:
    packed = batches.pack(rows[: options.max_comments], titles)
    with store.write() as db:
        scan_id = _insert(store, db, options.model_copy(update={"watch": False}), [target])
        stored = db.execute(sa.select(t.targets).where(t.targets.c.scan_id == scan_id)).one()
        batches.add(db, stored, packed)
        settle(db, scan_id)
    return get_scan(store, scan_id)


def _target(source: str, platform: str, kind: str, ref: str, **more: Any) -> dict[str, Any]:
    names = {"source": source[:2048], "platform": platform, "kind": kind, "ref": ref}
    return _BLANK_TARGET | names | {"state": "done"} | more


def _insert(
    store: Store, db: sa.Connection, options: ScanOptions, targets: Sequence[dict[str, Any]]
) -> int:
    others = f" +{len(targets) - 1}" if len(targets) > 1 else ""
    scan = options.model_dump() | {
        "name": (options.name or "").strip() or targets[0]["source"] + others,
        "x_budget": options.x_budget or store.settings.x_budget,
        "state": "running",
    }
    scan_id: int = db.execute(t.scans.insert().values(scan).returning(t.scans.c.id)).scalar_one()
    db.execute(t.targets.insert(), [target | {"scan_id": scan_id} for target in targets])
    return scan_id


def _container(url: str | None, platform: str | None) -> str | None:
    """The video or conversation that a link to the platform names."""
    if not url or not url.startswith("https://") or "\\" in url:
        return None
    try:
        target = parse_target(url)
    except TargetError:
        return None
    names_one = target.platform == platform and target.kind in ("video", "chat", "conversation")
    return target.ref if names_one else None
