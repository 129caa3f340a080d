"""Give Datasette the SQL functions that the named queries call."""

# mypy: allow-untyped-decorators

import sqlite3

from datasette import hookimpl

from nightreel.store.functions import add_functions, search_terms


@hookimpl(trylast=True)
def prepare_connection(conn: sqlite3.Connection) -> None:
    add_functions(conn)
    # A table's search box calls this. Datasette's own fails on an empty query or a lone quote.
    conn.create_function("escape_fts", 1, search_terms, deterministic=True)
