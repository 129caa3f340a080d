"""How long-running work reports its progress, without knowing who is watching."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """Reports nothing. The command line has subclasses for a terminal and for a log."""

    def track(self, steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        """Yield each step. Without `total`, the length of `steps` is used if it has one."""
        return iter(steps)

    def say(self, message: str) -> None:
        """Tell the owner one line."""


SILENT = Progress()
