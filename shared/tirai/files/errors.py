"""The error for a file that cannot be read or written."""

from tirai.errors import TiraiError


class FileError(TiraiError):
    """Its message says what is wrong with the file, and where."""
