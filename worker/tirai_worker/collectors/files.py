"""Collects the rows of a file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from tirai.files import FileError, read_comments
from tirai_worker.collectors.base import Comment, Cursor, Page, Skip

PAGE_SIZE = 8000
PAGE_CHARACTERS = 2_000_000


class FileCollector:
    """A row without an id gets its number. A file's own ids may repeat."""

    def __init__(
        self,
        source: str | Path | bytes | BinaryIO,
        name: str | None = None,
        column: str | None = None,
    ) -> None:
        self.source = source
        self.name = name
        self.column = column

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        count, characters = cursor.get("rows", 0), 0
        comments: list[Comment] = []
        try:
            for row in islice(read_comments(self.source, self.name, self.column), count, None):
                count += 1
                comments.append(
                    Comment(
                        id=row.id or str(row.number),
                        text=row.text,
                        platform="file",
                        container_id=row.video_id,
                        parent_id=row.parent_id,
                        author_name=row.author,
                        author_id=row.author_id,
                        published_at=row.published,
                        fields=row.fields,
                    )
                )
                characters += len(row.text)
                if len(comments) == PAGE_SIZE or characters > PAGE_CHARACTERS:
                    yield Page(comments, {"rows": count})
                    comments, characters = [], 0
        except (FileError, OSError) as error:
            yield Page(comments, {"rows": count})
            raise Skip("bad_file", str(error)) from None
        yield Page(comments, {"rows": count}, done=True)
