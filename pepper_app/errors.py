class UserError(Exception):
    """A mistake that the user can mend. The message is one line: the cause, then the mend."""
