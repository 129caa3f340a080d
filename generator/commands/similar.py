"""`nightreel similar`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import click

from generator.commands.lists import count_option, print_list, typed_text
from generator.commands.output import Form, form_options, note, out_option
from generator.store.look_up import describe, find_films
from generator.store.named_queries import run_query
from generator.store.read import open_build

TABLE_COLUMNS = ("rank", "title", "year", "score", "reason")


@click.command()
@click.argument("title", type=typed_text, nargs=-1, required=True)
@count_option
@form_options
@out_option
def similar(title: tuple[str, ...], count: int, form: Form, out: Path) -> None:
    """List the films most like TITLE, which may also be a film's id.

    A title wins over an id that is spelt the same; "id 300" is always an id.

    \b
    Examples:
      nightreel similar the matrix
      nightreel similar "Hamlet (1996)" --count 5 --json
      nightreel similar id 300
    """
    with closing(open_build(out)) as db:
        film = _choose_film(db, " ".join(title))
        found = run_query(db, "similar", film=film["film_id"], count=count)
        print_list(found, count, form, f"Films like {describe(film)}", TABLE_COLUMNS)


def _choose_film(db: sqlite3.Connection, typed: str) -> sqlite3.Row:
    """The likeliest film. If `typed` fits others too, say so, and how to ask for them."""
    film, *others = find_films(db, typed)
    if others:
        note(f"Taking {typed!r} to mean {describe(film)}. It also fits:")
        for other in others:
            note(f"  {describe(other)}")
        note(f"Ask for one by its id: nightreel similar id {others[0]['film_id']}")
    return film
