"""Run a generator in a second process, for work that holds the interpreter's lock throughout."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from generator.errors import NightreelError

T = TypeVar("T")


def alongside(own: Iterable[T], other: Callable[[], Iterable[T]]) -> Iterator[T]:
    """The items of both, as they are ready. `other` and its items must survive pickling.

    Not a process pool, whose workers would outlive a killed build: this process ends as soon as
    nobody is reading from it.
    """
    context = get_context("spawn")
    reader, writer = context.Pipe()
    process = context.Process(target=_send_all, args=(other, writer), daemon=True)
    process.start()
    writer.close()
    try:
        sent = _received(reader)
        for item in own:
            yield item
            if not reader.closed and reader.poll():
                yield from islice(sent, 1)
        yield from sent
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
            writer.send(None)
        except Exception as error:
            writer.send(error)


def _received(reader: Connection) -> Iterator[Any]:
    try:
        while (item := reader.recv()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
    except (EOFError, ConnectionError) as error:
        raise NightreelError(
            "The build's second process was killed. Is the machine short of memory?"
        ) from error
    reader.close()
