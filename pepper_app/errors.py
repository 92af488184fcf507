"""The exceptions and explanations that are written for users."""

import errno


class UserError(Exception):
    """A mistake that the user can fix. The message is one line, which gives the cause and then what to do."""


class Advice(Exception):
    """A health check's finding that is worth knowing, but stops nothing."""


def is_full_disk(error: Exception) -> bool:
    full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
    return full or getattr(error, "sqlite_errorname", None) == "SQLITE_FULL"


def explain_storage(error: Exception) -> str:
    """What to tell staff when a file or the journal cannot be read or written."""
    if is_full_disk(error):
        return "The robot's disk is full. Delete something in its home folder."
    return f"A file could not be read or written ({error}). Check the data folder and its permissions."
