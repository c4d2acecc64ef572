"""The errors that cross package boundaries."""


class BadInput(ValueError):
    """A file, name or setting from the user is wrong. The message names the cause."""


class Stopped(Exception):
    """The run cannot go on now, but nothing is lost and it can be resumed."""


class EmptyReplies(Stopped):
    """A limit or a provider's filter keeps leaving a model's replies with no answer in them."""


class ActionFailed(Exception):
    """The world refused a Bot call.

    `kind` is one of: unknown_name, bad_argument, missing, not_found, unreachable, refused.
    It is all that a program learns by catching this; the message is for its coder.
    """

    def __init__(self, kind: str, message: str = "") -> None:
        super().__init__(message or kind)
        self.kind = kind


class AttemptOver(Exception):
    """The player died or the ticks ran out. A program cannot catch this."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind
