"""One build at a time in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from generator.errors import NightreelError
from generator.folders import STATE
from generator.publish.staging import discard


@contextmanager
def sole_build(out: Path) -> Iterator[None]:
    """Hold the folder's lock, with nothing staged before or after.

    The system frees the lock when its process dies, so a killed build leaves none to remove.
    """
    (out / STATE).mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(out / STATE / "lock").acquire(blocking=False)
    except Timeout:
        raise NightreelError(
            f"Another build is running in {out}. Wait for it to finish, or choose another --out."
        ) from None
    with held:
        discard(out)
        try:
            yield
        finally:
            discard(out)
