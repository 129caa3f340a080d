"""How much memory this machine has."""

import os
import sys
from contextlib import suppress
from math import inf
from pathlib import Path

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def machine_memory() -> float:
    """In bytes: the machine's, or its container's if that is less."""
    if sys.platform == "win32":
        return inf  # it has no sysconf; and it refuses an allocation, where Linux kills later
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):  # no container, or one whose limit is "max"
        memory = min(memory, int(CONTAINER_LIMIT.read_text()))
    return memory
