"""`nightreel recommend`."""

from contextlib import closing
from pathlib import Path

import click

from generator.commands.lists import count_option, print_list, typed_text
from generator.commands.output import Form, form_options, out_option
from generator.store.look_up import find_genre, find_user
from generator.store.named_queries import run_query
from generator.store.read import open_build

TABLE_COLUMNS = ("rank", "title", "year", "match", "predicted_rating", "reason")


@click.command()
@click.argument("user", type=typed_text)
@click.option("--genre", default="", metavar="GENRE", help="List only films of this genre.")
@count_option
@form_options
@out_option
def recommend(user: str, genre: str, count: int, form: Form, out: Path) -> None:
    """List the best films that USER has not rated.

    \b
    Examples:
      nightreel recommend 10
      nightreel recommend 10 --genre comedy --count 5 --csv
    """
    with closing(open_build(out)) as db:
        user, genre = find_user(db, user), find_genre(db, genre)
        found = run_query(db, "recommend", user=user, genre=genre, count=count)
        print_list(found, count, form, f"{genre or 'Films'} for user {user}", TABLE_COLUMNS)
