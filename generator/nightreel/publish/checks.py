"""Check a staged build, so that a bad one never takes the place of a good one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from nightreel import LIST_LENGTH
from nightreel.errors import NightreelError
from nightreel.numeric.parallel import in_parallel
from nightreel.progress import SILENT, Progress
from nightreel.store.read import open_database
from nightreel.store.sql import statements


def check_database(path: Path, progress: Progress = SILENT) -> None:
    """Raise on the first of the faults in `checks.sql` that the database has."""
    # The last take longest, so they begin first.
    checks = [*reversed(statements("publish/checks").items())]
    faults = in_parallel(lambda check: _fault_in(path, *check), checks, ahead=len(checks))
    if found := list(filter(None, progress.track(faults, "Checking the build", len(checks)))):
        raise NightreelError(
            f"The new build failed a check, and was not published: {found[-1]}. "
            "Build again, or try another --model."
        )


def _fault_in(path: Path, fault: str, query: str) -> str | None:
    with closing(open_database(path)) as db:
        try:
            found = db.execute(query, {"length": LIST_LENGTH}).fetchone()
        except sqlite3.DatabaseError as error:
            return f"the database is not sound ({error})"
    return f"{fault} ({found[0]})" if found else None
