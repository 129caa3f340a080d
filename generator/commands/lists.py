"""What the commands that print a list of films share."""

import sqlite3
from collections.abc import Sequence

import click

from generator.commands.output import Form, note, print_rows

STORED_LENGTH = 20  # as in `lists.top`, which would load NumPy

# The names that ratings files use, so that a list can be joined to one.
FILE_COLUMNS = {"user_id": "userId", "film_id": "movieId"}

count_option = click.option(
    "--count",
    type=click.IntRange(min=1),
    default=STORED_LENGTH,
    show_default=True,
    help="How many films to list.",
)


def typed_text(argument: str) -> str:
    """A click type. SQLite refuses what Python makes of bytes that are not in the locale."""
    return argument.encode(errors="replace").decode()


def print_list(
    found: sqlite3.Cursor, count: int, form: Form, title: str, table_columns: Sequence[str]
) -> None:
    """Print a named query's rows, and say why if there are fewer than `count`."""
    columns = [FILE_COLUMNS.get(name, name) for name, *_ in found.description]
    rows = found.fetchall()
    print_rows(columns, rows, form, title=title, table_columns=table_columns)
    if len(rows) == STORED_LENGTH < count:
        note(f"A build keeps {STORED_LENGTH} films a list, so these are {len(rows)}, not {count}.")
    elif len(rows) < count:
        note(f"This list has only {len(rows)}: there are no more films to choose from.")
