"""What the commands share: the `--out` option, and rows printed as a table, CSV or JSON."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

import click

from generator.plain_text import for_spreadsheet, for_terminal

Form: TypeAlias = Literal["csv", "json"] | None
Command = TypeVar("Command", bound=Callable[..., Any])

out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    show_default=True,
    help="The folder that holds site/, db/ and nightreel.toml.",
)


def form_options(command: Command) -> Command:
    """Add `--csv` and `--json`, which reach the command as `form`."""
    as_csv = click.option("--csv", "form", flag_value="csv", help="Print CSV.")
    as_json = click.option("--json", "form", flag_value="json", help="Print JSON.")
    return as_csv(as_json(command))


def print_rows(
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    form: Form,
    *,
    title: str | None = None,
    table_columns: Sequence[str] | None = None,
) -> None:
    """Print rows on stdout. With no `form` they make a table, of `table_columns` if given."""
    if form == "json":
        click.echo(json.dumps([dict(zip(columns, row, strict=True)) for row in rows], indent=2))
    elif form == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_csv_cell(value) for value in row] for row in rows)
    else:
        shown = table_columns or columns
        places = [columns.index(column) for column in shown]
        _print_table(shown, [[row[place] for place in places] for row in rows], title)


def note(message: str) -> None:
    """Tell the user something on stderr, where it stays out of the results."""
    click.echo(for_terminal(message), err=True)


def _csv_cell(value: Any) -> Any:
    return for_spreadsheet(for_terminal(value)) if isinstance(value, str) else value


def _print_table(columns: Sequence[str], rows: list[list[Any]], title: str | None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    # In a pipe or a file, a row stays on one line so that grep finds it whole.
    width = None if sys.stdout.isatty() else 10_000
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, column in enumerate(columns):
        numeric = any(isinstance(row[place], int | float) for row in rows)
        table.add_column(column, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*("" if value is None else for_terminal(str(value)) for value in row))
    if title:
        console.print(for_terminal(title), style="bold")
    console.print(table)
