"""The error that Tirai raises when the person using it can mend the cause."""


class TiraiError(Exception):
    """Its message names the cause, holds no secret, and is shown without a traceback."""
