"""A file's rows as comments, with their ids, authors and times where it has them."""

from collections.abc import Generator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from tirai.files.columns import simplify
from tirai.files.grid import Row
from tirai.files.table import Readable, open_table

# The usual names of each, simplified, best first. yt-dlp writes id, parent, author_id and
# timestamp; youtube-comment-downloader writes cid, channel and time_parsed.
_NAMES = {
    "id": "commentid idkomentar cid tweetid idstr id",
    "author": "author authorname authordisplayname username screenname penulis namapengguna "
    "pengguna akun user nama name",
    "author_id": "authorid authorchannelid userid useridstr",
    "parent_id": "parentid parent",
    "video_id": "videoid idvideo",
    "published": "timeparsed timestamp publishedat published createdat datetime date tanggal waktu",
}
_YT_DLP = {"id", "parent", "text", "author_id"}
_COMMENT_DOWNLOADER = {"cid", "text", "channel", "votes"}


@dataclass(slots=True)
class FileComment:
    """`number` counts from 1; `id` is the file's own and may repeat; `fields` is the whole row."""

    number: int
    text: str
    fields: Row
    id: str | None = None
    author: str | None = None
    author_id: str | None = None
    parent_id: str | None = None
    video_id: str | None = None
    published: datetime | None = None
    platform: str | None = None
    text_column: str = "text"


def read_comments(
    source: Readable, name: str | None = None, column: str | None = None
) -> Generator[FileComment]:
    """Each row of the file, in order."""
    with open_table(source, name, column) as table:
        text_column = table.text_column
        known = {simplify(name): name for name in reversed(table.columns) if name != text_column}
        found = {
            field: known[matches[0]]
            for field, names in _NAMES.items()
            if (matches := [name for name in names.split() if name in known])
        }
        downloader = _COMMENT_DOWNLOADER.issubset(table.columns)
        if downloader:
            found["author_id"] = "channel"
        from_tool = downloader or _YT_DLP.issubset(table.columns)
        time_column = found.pop("published", None)

        for number, row in enumerate(table, 1):
            comment = FileComment(number, table.text(row), row, text_column=text_column)
            for field, name in found.items():
                setattr(comment, field, _word(row.get(name)))
            if time_column:
                comment.published = _moment(row.get(time_column))
            if from_tool:
                _complete(comment)
            yield comment


def _complete(comment: FileComment) -> None:
    # yt-dlp reads other sites too; YouTube's channel ids start with UC.
    if (comment.author_id or "UC").startswith("UC"):
        comment.platform = "youtube"
    if comment.parent_id == "root":
        comment.parent_id = None
    elif comment.parent_id is None and comment.id and "." in comment.id:
        comment.parent_id = comment.id.partition(".")[0]


def _word(value: Any) -> str | None:
    return (str(value).strip() or None) if isinstance(value, str | int) else None


def _moment(value: Any) -> datetime | None:
    """ISO 8601, Unix time or X's own form. 01/02/2024 could be two days, so it is none."""
    text = str(value).strip()
    try:
        if text.replace(".", "", 1).isdecimal() and float(text) > 1e8:
            return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
        if text[:1].isalpha() and len(text) == 30:
            return datetime.strptime(text, "%a %b %d %H:%M:%S %z %Y").astimezone(UTC)
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except ValueError, OverflowError, OSError:
        return None
