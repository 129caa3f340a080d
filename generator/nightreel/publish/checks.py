"""Check a staged build, so that a bad one never takes the place of a good one.

Most checks are queries, in `checks.sql`. Those here would have to look up a row for each entry of
each list, which takes SQLite twice as long as reading all of a user's rows at once.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from nightreel import LIST_LENGTH
from nightreel.domain.list_entry import SCORE_DECIMALS
from nightreel.errors import NightreelError
from nightreel.numeric.parallel import in_parallel
from nightreel.progress import SILENT, Progress
from nightreel.store.read import open_database
from nightreel.store.sql import statements

Check = Callable[[sqlite3.Connection], Iterator[str]]  # which gives the faults that it finds

LISTS = ("recommendations", "genre_recommendations")
# In the order of the table's key. Whole numbers are far quicker to write and read than fractions.
_ENTRIES = """
select json_array(
    json_group_array(film_id),
    json_group_array(because_film_id),
    group_concat(rank),
    group_concat(cast(score * :unit as integer))
)
from {} where user_id = users.id
"""
_ROWS_OF_USERS = f"""
select
    id,
    (select json_group_array(film_id) from ratings where user_id = users.id),
    {",".join(f"({_ENTRIES.format(table)})" for table in LISTS)}
from users
order by id
"""


def check_database(path: Path, progress: Progress = SILENT) -> None:
    """Raise on the first fault that the database has."""
    queries = (partial(_found_by, *named) for named in statements("publish/checks").items())
    checks: list[Check] = [*queries, _faults_of_users]
    # The last take longest, so they begin first.
    faults = in_parallel(partial(_first_fault, path), reversed(checks), ahead=len(checks))
    if found := list(filter(None, progress.track(faults, "Checking the build", len(checks)))):
        raise NightreelError(
            f"The new build failed a check, and was not published: {found[-1]}. "
            "Build again, or try another --model."
        )


def _first_fault(path: Path, check: Check) -> str | None:
    with closing(open_database(path)) as db:
        try:
            return next(check(db), None)
        except sqlite3.DatabaseError as error:
            return f"the database is not sound ({error})"


def _found_by(fault: str, query: str, db: sqlite3.Connection) -> Iterator[str]:
    return (f"{fault} ({place})" for (place,) in db.execute(query, {"length": LIST_LENGTH}))


def _faults_of_users(db: sqlite3.Connection) -> Iterator[str]:
    films = {None, *(film for (film,) in db.execute("select id from films"))}
    for user, *columns in db.execute(_ROWS_OF_USERS, {"unit": 10 ** (SCORE_DECIMALS + 1)}):
        rated, *lists = map(json.loads, columns)
        if not films.issuperset(rated := set(rated)):
            yield "a row refers to a film that is not there (table ratings)"
        for table, (listed, named, *numbers) in zip(LISTS, lists, strict=True):
            ranks, scores = (np.fromstring(text or "", np.int64, sep=",") for text in numbers)
            if ((ranks[1:] > ranks[:-1]) & (scores[1:] > scores[:-1])).any():
                yield f"a list is not in descending order of score (user {user})"
            if not rated.isdisjoint(listed):
                yield f"a list holds a film that its user has rated (user {user})"
            if not films.issuperset(listed + named):
                yield f"a row refers to a film that is not there (table {table})"
