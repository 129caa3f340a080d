"""The queries in `queries/`, which the command line and Datasette both run."""

import re
import sqlite3
from textwrap import indent

from generator.sql_files import sql

_INCLUDE = re.compile(r"^( *)-- include (\w+)\n", re.MULTILINE)


def query_text(name: str) -> str:
    """A query's SQL, with the other query's in place of each line `-- include NAME`."""
    text = sql(f"store/queries/{name}")
    return _INCLUDE.sub(lambda line: indent(query_text(line[2]), line[1]), text)


def parameters_of(name: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r":(\w+)", query_text(name))))


def run_query(db: sqlite3.Connection, name: str, **given: str | int) -> sqlite3.Cursor:
    """Run it as Datasette would: each parameter is text, and empty if it is not given."""
    values = {parameter: str(given.get(parameter, "")) for parameter in parameters_of(name)}
    return db.execute(query_text(name), values)
