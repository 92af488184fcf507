class UserError(Exception):
    """A mistake that the user can mend. The message is one line: the cause, then the mend."""


class Advice(Exception):
    """A health check's finding that is worth knowing, but stops nothing."""
