"""The error that a person can fix."""


class ClaraError(Exception):
    """Its text names the cause and, where there is one, the file and place. Commands print it bare."""
