"""The error that users see."""


class SamehandError(ValueError):
    """A fault in the input, whose message names the place, the cause and the remedy.

    The command prints the message alone, with no traceback.
    """
