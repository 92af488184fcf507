"""The exceptions whose messages are written for users."""


class UserError(Exception):
    """A mistake that the user can fix. The message is one line, which gives the cause and then what to do."""


class Advice(Exception):
    """A health check's finding that is worth knowing, but stops nothing."""
