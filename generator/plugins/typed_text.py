"""Give Datasette the SQL functions that the named queries call."""

# mypy: allow-untyped-decorators

import sqlite3

from datasette import hookimpl

from generator.store.functions import add_functions


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    add_functions(conn)
