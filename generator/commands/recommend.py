"""`nightreel recommend`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import click

from generator.answers.look_up import find_genre, find_user
from generator.commands.options import count_option, form_options, out_option, typed_text
from generator.commands.output import Form, print_list, print_rows
from generator.store.named_queries import run_query
from generator.store.read import open_build

TABLE_COLUMNS = ("rank", "title", "year", "match", "predicted_rating", "reason")
VISITOR_COLUMNS = ("userId", "rank", "title", "year", "predicted_rating", "reason")


@click.command()
@click.argument("user", type=typed_text, required=False)
@click.option(
    "--ratings",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="In place of USER: the userId,movieId,rating rows of people who are not in the build.",
)
@click.option("--genre", default="", metavar="GENRE", help="List only films of this genre.")
@count_option
@form_options
@out_option
def recommend(
    user: str | None, ratings: Path | None, genre: str, count: int, form: Form, out: Path
) -> None:
    """List the best films that USER, or each person in a file of ratings, has not rated.

    \b
    Examples:
      nightreel recommend 10
      nightreel recommend 10 --genre comedy --count 5 --csv
      nightreel recommend --ratings friends.csv --csv
    """
    if (user is None) == (ratings is None):
        raise click.UsageError("Give either a USER or --ratings FILE.")
    with closing(open_build(out)) as db:
        if user is not None:
            user, genre = find_user(db, user), find_genre(db, genre)
            found = run_query(db, "recommend", user=user, genre=genre, count=count)
            print_list(found, count, form, f"{genre or 'Films'} for user {user}", TABLE_COLUMNS)
        if ratings is not None:
            _for_visitors(db, out, ratings, find_genre(db, genre), count, form)


def _for_visitors(
    db: sqlite3.Connection, out: Path, path: Path, genre: str, count: int, form: Form
) -> None:
    from generator.answers.visitors import COLUMNS, Visitors
    from generator.commands.terminal import shown_progress
    from generator.data.pairs import read_people
    from generator.settings import read_settings
    from generator.store.read_back import read_titles

    visitors, day_first = Visitors(db), read_settings(out).reading.day_first
    with shown_progress() as progress:
        people = read_people(path, read_titles(db), visitors.scale, progress, day_first)
        rows = visitors.lists(people, genre, count, progress)
    print_rows(COLUMNS, rows, form, table_columns=VISITOR_COLUMNS)
