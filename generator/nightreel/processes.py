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
from functools import cache, partial
from importlib import import_module
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Thread
from typing import Any, Self, TypeVar
from uuid import uuid4

from nightreel.errors import NightreelError

P = TypeVar("P")
T = TypeVar("T")

TASKS_AHEAD = 40  # so that the answers of a large job never all wait at once


class Worker:
    """Until it is started, a task runs in this process, when its answer is asked for.

    Its answers come in files in a `folder`: a pool hangs if its process dies within a long one.
    """

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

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

    def run(self, folder: Path, work: Callable[..., T], *arguments: object) -> Callable[[], T]:
        """Returns a function that waits for the answer, or raises the task's error."""
        if self._pool is None:
            return cache(partial(work, *arguments))
        return cache(partial(_read, self._pool.submit(_answer, folder, work, *arguments)))

    def share(
        self, folder: Path, parts: Iterable[P], there: Callable[[P], T], here: Callable[[P], T]
    ) -> Iterator[T]:
        """The answer for each part, in any order.

        The worker begins at once from the first part, by `there`. Whenever the reader would wait
        for it, this process takes the last part that is left, by `here`. It also takes a part on
        which the worker failed, so that the error has its whole traceback.
        """
        left, given = deque(parts), deque[tuple[P, Future[Path]]]()

        def give() -> None:
            while self._pool and left and len(given) < TASKS_AHEAD:
                part = left.popleft()
                given.append((part, self._pool.submit(_answer, folder, there, part)))

        def answers() -> Iterator[T]:
            while left or given:
                is_ready = bool(given) and given[0][1].done()
                if not is_ready and left:
                    yield here(left.pop())
                elif not is_ready and given[-1][1].cancel():
                    yield here(given.pop()[0])
                else:
                    part, task = given.popleft()
                    give()
                    fault = task.exception()
                    is_its_own = fault and not isinstance(fault, BrokenProcessPool)
                    yield here(part) if is_its_own else _read(task)

        give()
        return answers()


def collect_garbage_seldom() -> None:
    """A build makes millions of small objects, and next to no cycles for the collector to find."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or the interpreter would search them all once more as it ends


def _import(modules: tuple[str, ...]) -> None:
    for name in modules:
        import_module(name)


def _answer(folder: Path, work: Callable[..., object], *arguments: object) -> Path:
    spool = folder / uuid4().hex
    spool.write_bytes(pickle.dumps(work(*arguments), protocol=5))
    return spool


def _read(task: Future[Path]) -> Any:
    spool = task.result()
    answer = pickle.loads(spool.read_bytes())
    spool.unlink()
    return answer


def _start_worker() -> None:
    """Leave Ctrl-C to the build, and end when it does: a worker outlives a killed parent."""

    def end_with_parent() -> None:
        parent = parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
    collect_garbage_seldom()
