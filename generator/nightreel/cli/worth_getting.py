"""`nightreel worth-getting`."""

from contextlib import closing
from pathlib import Path

import click

from nightreel.cli.options import count_option, format_options, out_option
from nightreel.cli.output import Output, columns_of, note, print_rows
from nightreel.domain.plain_text import counted
from nightreel.errors import NightreelError
from nightreel.store.read import has_library, open_build

FILMS = """
    select
        rank, film_id, title, year,
        (select group_concat(value, ', ') from json_each(genres)) as genres,
        members, wanted, round(predicted_rating, 2) as predicted_rating, score, imdb_id, tmdb_id
    from worth_getting cross join films on id = film_id
    order by rank
    limit ?
"""
TABLE_COLUMNS = ("rank", "title", "year", "members", "wanted", "predicted_rating")


@click.command("worth-getting")
@count_option
@format_options
@out_option
def worth_getting(count: int, output: Output, out: Path) -> None:
    """List the films that the library lacks, and that the members would like most.

    `members` counts those who have a film among their best 100, and `wanted` those who have it on
    their watchlist. The list is for the owner, and is on no page of the site.

    \b
    Examples:
      nightreel worth-getting
      nightreel worth-getting --count 50 --json > wanted.json
    """
    with closing(open_build(out)) as db:
        if not has_library(db):
            raise NightreelError("This build has no library. Build with --library PATH first.")
        found = db.execute(FILMS, [min(count, 2**31)])
        columns, rows = columns_of(found), found.fetchall()
    print_rows(columns, rows, output, title="Worth getting", table_columns=TABLE_COLUMNS)
    if len(rows) < count:
        note(f"The build has only {counted(len(rows), 'such film')}.")
