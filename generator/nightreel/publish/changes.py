"""Changes to the output folder that are all undone if any of them fails."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from nightreel.errors import NightreelError

# There can be 300,000 files, and making a Path for each takes longer than renaming it.
# ruff: noqa: PTH101, PTH105, PTH108, PTH116


class Changes:
    """Each change notes how to undo it before it is made, since Ctrl-C can come at any moment."""

    def __init__(self, out: Path, staging: str) -> None:
        """`staging` is the folder, within each top folder of `out`, that keeps the old files."""
        self._out, self._staging = out, staging
        self._undoing: list[tuple[Callable[[], bool], Callable[[], None]]] = []
        self.latest = str(out)  # the path last tried, for a message

    def put(self, staged: str, path: str) -> None:
        target, old = self._keep(path)
        reverse = partial(os.replace, old) if old else os.unlink
        self._undo_if(lambda: not os.path.lexists(staged), reverse, target)
        os.replace(staged, target)

    def remove(self, path: str) -> None:
        target, old = self._keep(path)
        if old:
            self._undo_if(lambda: not os.path.lexists(target), os.replace, old, target)
            os.unlink(target)

    def put_folder(self, staged: str, path: str) -> None:
        """One that is not there yet, with all that it holds."""
        target = self._target(path)
        self._undo_if(lambda: not os.path.lexists(staged), os.replace, target, staged)
        os.replace(staged, target)

    def set_mode(self, path: str, mode: int) -> None:
        target = self._target(path)
        old = stat.S_IMODE(os.stat(target).st_mode)
        self._undo_if(lambda: stat.S_IMODE(os.stat(target).st_mode) != old, os.chmod, target, old)
        os.chmod(target, mode)

    def undo(self) -> None:
        """Go back through the same states, so that a kill is as safe here as on the way forward."""
        while self._undoing:
            was_made, reverse = self._undoing.pop()
            if was_made():
                reverse()

    def _undo_if(
        self, was_made: Callable[[], bool], reverse: Callable[..., None], *arguments: object
    ) -> None:
        self._undoing.append((was_made, partial(reverse, *arguments)))

    def _target(self, path: str) -> str:
        self.latest = f"{self._out}/{path}"
        return self.latest

    def _keep(self, path: str) -> tuple[str, str | None]:
        """The whole path, and a second name for the file that is there, if there is one."""
        target = self._target(path)
        if not os.path.lexists(target):
            return target, None
        old = f"{self._out}/{path.partition('/')[0]}/{self._staging}/old-{len(self._undoing)}"
        try:
            os.link(target, old)
        except OSError:  # FAT and many network mounts have no hard links
            shutil.copy2(target, old)
        return target, old


@contextmanager
def all_or_nothing(out: Path, staging: str) -> Iterator[Changes]:
    changes = Changes(out, staging)
    try:
        yield changes
    except BaseException as error:
        try:
            changes.undo()
        except OSError as second:
            raise NightreelError(
                f"Publishing stopped at {changes.latest}, and could not be undone: {second}. "
                "The site is whole, and the next build finishes the job."
            ) from error
        if isinstance(error, OSError):
            raise cannot_change(changes.latest, error.strerror) from error
        raise


def cannot_change(path: str | Path, cause: str | None) -> NightreelError:
    return NightreelError(
        f"Cannot change {path}: {cause}. Check its permissions and its disk, and on Windows stop "
        "any program that has it open, such as `nightreel serve`. Nothing was changed."
    )
