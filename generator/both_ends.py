"""Share with a second process some work that holds the interpreter's lock throughout."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from generator.errors import NightreelError

T = TypeVar("T")


def from_both_ends(
    count: int, forwards: Iterator[T], backwards: Callable[[], Iterable[T]]
) -> Iterator[T]:
    """Each of `count` items once, made here from the first and in a second process from the last.

    This process makes one only while none is waiting, so the two stay busy until they meet, however
    long the reader takes. `backwards` and its items must survive pickling.

    It is not a process pool, whose workers would outlive a killed build: the second process ends
    as soon as nobody is reading from it.
    """
    context = get_context("spawn")
    reader, writer = context.Pipe()
    process = context.Process(target=_send_all, args=(backwards, writer), daemon=True)
    process.start()
    writer.close()
    try:
        for _ in range(count):
            yield _received(reader) if reader.poll() else next(forwards)
    finally:
        reader.close()
        process.kill()
        process.join()


def _send_all(items: Callable[[], Iterable[object]], writer: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the reader's to answer
    with suppress(ConnectionError):
        try:
            for item in items():
                writer.send(item)
        except Exception as error:
            writer.send(error)


def _received(reader: Connection) -> Any:
    try:
        item = reader.recv()
    except (EOFError, OSError) as error:
        raise NightreelError(
            "The build's second process was killed. Is the machine short of memory?"
        ) from error
    if isinstance(item, Exception):
        raise item
    return item
