"""The one kind of error that the command line prints as a message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class NightreelError(Exception):
    """Something that the owner can mend. The text gives the cause and the fix."""


def nearest(word: str, known: Iterable[str]) -> str:
    """The known name most like a mistyped one, for a message to suggest."""
    return get_close_matches(word.lower(), list(known), n=1, cutoff=0)[0]
