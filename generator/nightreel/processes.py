"""A second process, for work that holds the interpreter's lock. This loads no numerical library."""

import atexit
import gc
import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, lru_cache, partial
from importlib import import_module
from itertools import islice
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Thread
from types import NoneType
from typing import Any, NamedTuple, Self, TypeVar, cast
from uuid import uuid4

from nightreel.errors import NightreelError

P = TypeVar("P")
T = TypeVar("T")

TASKS_AHEAD = 2  # keep the worker busy while this process does a part, or reads an answer
MOST_WAITING = 16  # answers, behind one that the worker is slow to give


class Worker:
    """Until it is started, a task runs in this process, when its answer is asked for.

    Its answers come in files in a `folder`, which the caller clears: a pool hangs if its process
    dies within a long one.
    """

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._latest: Future[Path] | None = None  # of `run`

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenProcessPool):
            raise NightreelError(
                "One of the build's processes was killed. Is the machine short of memory?"
            ) from error

    def start(self, *modules: str) -> None:
        """Unless it is running. It imports `modules` while it waits for a task."""
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, get_context("spawn"), _start_worker)
            self._pool.submit(_import, modules)

    def send(self, folder: Path, value: T) -> T:
        """What to give tasks in place of a large value, so that it is sent to the worker once."""
        return cast(T, _Sent(_spooled(folder, value))) if self._pool else value

    def run(self, folder: Path, work: Callable[..., T], *arguments: object) -> Callable[[], T]:
        """Returns a function that waits for the answer, or raises the task's error."""
        if self._pool is None:
            return cache(partial(work, *arguments))
        task = self._latest = self._pool.submit(_answer, folder, work, *arguments)
        return cache(lambda: _taken(task.result()))

    def share(
        self,
        folder: Path,
        work: Callable[[P], T],
        parts: Iterable[P],
        here: Callable[[P], T] | None = None,
    ) -> Iterator[T]:
        """`map(work, parts)` in both processes. The worker joins in as soon as it is free.

        Whenever the reader would wait for it, this process does the next part, by `here` if that
        is given. It also does one on which the worker fails, so that the error has its traceback.
        """
        left, here = iter(parts), here or work
        # Each part, with the worker's task or else with its answer.
        begun: deque[tuple[P, Future[Path] | None, Any]] = deque()
        sent = self.send(folder, work)  # now, or the worker would be idle while that is done

        def give() -> None:
            if self._pool and not _is_running(self._latest):
                room = TASKS_AHEAD - sum(_is_running(task) for _, task, _ in begun)
                for part in islice(left, min(room, MOST_WAITING - len(begun))):
                    task = self._pool.submit(_answer, folder, sent, part)
                    begun.append((part, task, None))

        def first_answer() -> Any:
            part, task, answer = begun.popleft()
            if task is None:
                return answer
            failed = not isinstance(task.exception(), NoneType | BrokenProcessPool)
            return here(part) if failed else _taken(task.result())

        def answers() -> Iterator[T]:
            for part in left:
                begun.append((part, None, here(part)))
                give()
                while begun and (len(begun) >= MOST_WAITING or not _is_running(begun[0][1])):
                    yield first_answer()
                    give()
            while begun:
                yield first_answer()

        give()
        return answers()


class _Sent(NamedTuple):
    spool: Path

    def __reduce__(self) -> tuple[Callable[[Path], Any], tuple[Path]]:
        return _kept, (self.spool,)


def tune_memory() -> None:
    """For a build, which makes millions of small objects, and large arrays again and again."""
    gc.set_threshold(3_000_000)  # it makes next to no cycles for the collector to find
    atexit.register(gc.freeze)  # or the interpreter would search them all once more as it ends
    # Once a block this large has been freed, glibc keeps smaller ones for the next array, and
    # does not hand them back to the system. See M_MMAP_THRESHOLD in mallopt(3).
    bytes(31 * 2**20)


def _is_running(task: Future[Path] | None) -> bool:
    return task is not None and not task.done()


def _import(modules: tuple[str, ...]) -> None:
    for name in modules:
        import_module(name)


def _answer(folder: Path, work: Callable[..., object], *arguments: object) -> Path:
    return _spooled(folder, work(*arguments))


def _spooled(folder: Path, value: object) -> Path:
    try:
        with (spool := folder / uuid4().hex).open("wb") as file:
            pickle.dump(value, file, protocol=5)
    except OSError as error:
        raise NightreelError(
            f"Cannot write in {folder}: {error.strerror}. Check that its disk has room."
        ) from error
    return spool


def _loaded(spool: Path) -> Any:
    with spool.open("rb") as file:
        return pickle.load(file)


@lru_cache(1)
def _kept(spool: Path) -> Any:
    return _loaded(spool)


def _taken(spool: Path) -> Any:
    value = _loaded(spool)
    spool.unlink()
    return value


def _start_worker() -> None:
    """Leave Ctrl-C to the build, and end when it does: a worker outlives a killed parent."""

    def end_with_parent() -> None:
        parent = parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
    tune_memory()
    atexit.register(os._exit, 0)  # the build would wait while it freed its objects one by one
