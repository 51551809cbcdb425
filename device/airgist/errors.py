"""The one kind of error that commands show to their user as a line of text."""


class AirgistError(Exception):
    """Its text says what happened, to which file or device, and what to do."""
