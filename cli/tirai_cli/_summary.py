"""Scans in words, for a terminal."""

from collections.abc import Sequence
from datetime import datetime

from tirai.verdict import LABELS
from tirai_worker import scans
from tirai_worker.scans import Scan
from tirai_worker.store import Store


def summary(store: Store, scan: Scan) -> str:
    lines = [f"{'Watch' if scan.watch else 'Scan'} {scan.id}, {scan.name}: {scan.state}"]
    share = f" ({scan.flagged / scan.comments:.1%})" if scan.comments else ""
    lines.append(f"  {scan.comments:,} comments, {scan.flagged:,} flagged{share}")
    lines.append("  " + ", ".join(f"{label} {getattr(scan, label):,}" for label in LABELS))
    if scan.set_aside:
        lines.append(f"  {scan.set_aside:,} set aside unjudged; exports mark them with `error`")
    if scan.targets > 1:
        lines.append(f"  {scan.targets_done} of {scan.targets} targets read to the end")
    if scan.youtube_units:
        lines.append(f"  YouTube quota used: {scan.youtube_units:,} units")
    if scan.x_dollars:
        period = " a day" if scan.watch else ""
        lines.append(f"  X cost: about ${scan.x_dollars:.2f} (cap ${scan.x_budget:.2f}{period})")
    if scan.behind_seconds is not None:
        lines.append(f"  {scan.behind_seconds:,.0f} seconds behind")
    if scan.expires_at:
        when = _local(scan.expires_at)
        lines.append(
            f"  The platform's terms have the text deleted from {when}; export before then"
        )
    if scan.expired:
        lines.append(f"  The text of {scan.expired:,} comments is deleted; their verdicts are kept")

    for target in scans.list_targets(store, scan.id):
        if target.state == "failed" or target.reason == "judging":
            lines.append(f"Failed: {target.source}: {target.message}")
        lines += [f"Left out: {notice.subject}: {notice.message}" for notice in target.notices]
    if scan.state in ("running", "paused") and scan.message:
        lines.append(trouble(scan))
    if scan.state in ("paused", "cancelled"):
        more = " --x-budget DOLLARS" if scan.reason == "x_budget" else ""
        lines.append(f"To go on: tirai scans resume {scan.id}{more}")
    return "\n".join(map(printable, lines))


def trouble(scan: Scan) -> str:
    until = f" Paused until {_local(scan.resume_at)}." if scan.resume_at else ""
    again = " Trying again." if scan.reason == "retrying" else ""
    return printable(f"{scan.message or ''}{until}{again}")


def table(listed: Sequence[Scan]) -> str:
    lines = [f"{'ID':>4}  {'STATE':<9}  {'COMMENTS':>9}  {'FLAGGED':>8}  {'STARTED':<16}  NAME"]
    lines += [
        f"{scan.id:>4}  {scan.state:<9}  {scan.comments:>9,}  {scan.flagged:>8,}  "
        f"{scan.created_at.astimezone():%Y-%m-%d %H:%M}  {printable(scan.name)}"
        + (" (watch)" if scan.watch else "")
        for scan in listed
    ]
    return "\n".join(lines)


def printable(text: str) -> str:
    """Titles come from strangers, and must not drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"
