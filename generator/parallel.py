"""Spread independent blocks of array work over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Block = TypeVar("Block")
Result = TypeVar("Result")

# Beyond a few threads the blocks only queue for memory and the interpreter's lock.
WORKERS = min(os.cpu_count() or 1, 4)

_libraries = cache(ThreadpoolController)  # finding the loaded libraries takes milliseconds


def in_parallel(work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
    """`map(work, blocks)` on threads, in order, and only a few results ahead of the reader.

    NumPy and SciPy release the interpreter's lock. Each thread gets one BLAS thread, or they
    would compete for the same cores.
    """
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(WORKERS) as pool:
        pending: deque[Future[Result]] = deque()
        for block in blocks:
            pending.append(pool.submit(work, block))
            if len(pending) > WORKERS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
