"""Spread independent blocks of array work over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

import scipy.linalg  # noqa: F401  Its BLAS is not NumPy's, and must be loaded to be found.
from threadpoolctl import ThreadpoolController

Block = TypeVar("Block")
Result = TypeVar("Result")

# Beyond a few threads the blocks only queue for memory and the interpreter's lock.
WORKERS = min(os.cpu_count() or 1, 4)

_libraries = cache(ThreadpoolController)  # finding the loaded libraries takes milliseconds


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS's own threads spin while they wait, on cores that ours or other programs need."""
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


def in_parallel(
    work: Callable[[Block], Result], blocks: Iterable[Block], ahead: int = WORKERS
) -> Iterator[Result]:
    """`map(work, blocks)` on threads, in order, and at most `ahead` results before the reader.

    NumPy, SciPy and SQLite release the interpreter's lock.
    """
    with one_blas_thread(), ThreadPoolExecutor(WORKERS) as pool:
        pending: deque[Future[Result]] = deque()
        for block in blocks:
            pending.append(pool.submit(work, block))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def in_background(work: Callable[..., object], *arguments: object) -> Iterator[None]:
    """Run it in a thread during the block, which ends once it is done, and raises its error."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(work, *arguments)
        try:
            yield
        finally:
            future.result()
