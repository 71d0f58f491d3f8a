"""Reading comments from files as people save them, and writing verdicts back."""

from tirai.files.comments import FileComment, read_comments
from tirai.files.errors import FileError
from tirai.files.rows import VERDICT_FIELDS, with_verdict
from tirai.files.table import Table, open_table
from tirai.files.writers import MEDIA_TYPES, Writer, format_of, open_writer

__all__ = [
    "MEDIA_TYPES",
    "VERDICT_FIELDS",
    "FileComment",
    "FileError",
    "Table",
    "Writer",
    "format_of",
    "open_table",
    "open_writer",
    "read_comments",
    "with_verdict",
]
