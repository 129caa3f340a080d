"""Check a staged build, so that a bad one never takes the place of a good one.

Most checks are queries, in `checks.sql`. Those here would have to look up a row for each entry of
each list, which takes SQLite twice as long as reading all of a user's rows at once.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from nightreel import LIST_LENGTH
from nightreel.domain.list_entry import SCORE_DECIMALS
from nightreel.errors import NightreelError
from nightreel.numeric.parallel import in_background
from nightreel.processes import Worker
from nightreel.progress import SILENT, Progress
from nightreel.store.read import open_database
from nightreel.store.sql import statements

Check = Callable[[sqlite3.Connection], Iterator[str]]  # which gives the faults that it finds

USERS_PER_TASK = 5000  # each reads the ids of all the films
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
from (select id from users order by id limit :count offset :first) as users
"""


@contextmanager
def checking(path: Path, worker: Worker, progress: Progress = SILENT) -> Iterator[None]:
    """Raise on the first fault that the database has, before the block or once it has ended.

    The queries leave the interpreter free, so they go on during the block.
    """
    with in_background(_check, path, _faults_by_query):
        with closing(open_database(path)) as db:
            (users,) = db.execute("select count(*) from users").fetchone()
        checks = [partial(_faults_of_users, it) for it in range(0, users, USERS_PER_TASK)]
        done = worker.share(path.parent, partial(_check, path), checks)
        list(progress.track(done, "Checking the build", len(checks)))
        yield


def _check(path: Path, check: Check) -> None:
    with closing(open_database(path)) as db:
        try:
            fault = next(check(db), None)
        except sqlite3.DatabaseError as error:
            fault = f"the database is not sound ({error})"
    if fault:
        raise NightreelError(
            f"The new build failed a check, and was not published: {fault}. "
            "Build again, or try another --model."
        )


def _faults_by_query(db: sqlite3.Connection) -> Iterator[str]:
    for fault, query in statements("publish/checks").items():
        yield from (f"{fault} ({place})" for (place,) in db.execute(query, {"length": LIST_LENGTH}))


def _faults_of_users(first: int, db: sqlite3.Connection) -> Iterator[str]:
    films = {None, *(film for (film,) in db.execute("select id from films"))}
    values = {"first": first, "count": USERS_PER_TASK, "unit": 10 ** (SCORE_DECIMALS + 1)}
    for user, *columns in db.execute(_ROWS_OF_USERS, values):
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
