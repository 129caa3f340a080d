"""Check a staged database, so that a bad build never takes the place of a good one."""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from generator.errors import NightreelError
from generator.lists.top import LIST_LENGTH
from generator.progress import SILENT, Progress
from generator.store.read import open_database


def check_database(path: Path, progress: Progress = SILENT) -> None:
    """Raise on the first of the faults in `checks.sql` that the database has."""
    text = files(__package__).joinpath("checks.sql").read_text(encoding="utf-8")
    with closing(open_database(path)) as db:
        for check in progress.track(text.split("-- fault: ")[1:], "Checking the build"):
            fault, query = check.split("\n", 1)
            try:
                found = db.execute(query, {"length": LIST_LENGTH}).fetchone()
            except sqlite3.DatabaseError as error:
                fault, found = "the database is not sound", [error]
            if found:
                raise NightreelError(
                    f"The new build failed a check, and was not published: {fault} ({found[0]}). "
                    "Build again, or try another --model."
                )
