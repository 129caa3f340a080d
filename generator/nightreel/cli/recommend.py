"""`nightreel recommend`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import click
from click.core import ParameterSource

from nightreel import LIST_LENGTH
from nightreel.cli.look_up import find_genre, find_user
from nightreel.cli.options import count_option, format_options, out_option, typed_text
from nightreel.cli.output import Output, columns_of, note, print_list, print_rows
from nightreel.cli.together import print_group_list
from nightreel.store.read import open_build
from nightreel.store.sql import run_query

TABLE_COLUMNS = ("rank", "title", "year", "match", "predicted_rating", "reason")
DISLIKED = "the rest are films that others disliked, and that this user probably would too"
DISLIKED_IN_GENRE = """
    select 1 from left_out left join film_genres using (film_id)
    where user_id = :user and reason = 'disliked' and :genre in ('', genre)
"""
VISITOR_COLUMNS = ("userId", "rank", "title", "year", "predicted_rating", "reason")


@click.command()
@click.argument("users", metavar="[USER]...", type=typed_text, nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="In place of USER: each user's own list.")
@click.option(
    "--watchlist", is_flag=True, help="Rank the films on the users' watchlists, all by default."
)
@click.option(
    "--among",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Rank the films of this list, all by default: a Letterboxd or IMDb list, a table with a "
    "column of titles, or a title on each line.",
)
@click.option(
    "--seen",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    help="How many of the users may have seen a film already.",
)
@click.option(
    "--ratings",
    type=click.Path(exists=True, path_type=Path),
    help="In place of USER: the userId,movieId,rating rows of people who are not in the build, "
    "or an export from Letterboxd, IMDb or another service.",
)
@click.option("--genre", default="", metavar="GENRE", help="List only films of this genre.")
@count_option
@format_options
@out_option
def recommend(
    users: tuple[str, ...],
    everyone: bool,
    watchlist: bool,
    among: Path | None,
    seen: int,
    ratings: Path | None,
    genre: str,
    count: int,
    output: Output,
    out: Path,
) -> None:
    """List the best films that USER, or each person in a file of ratings, has not seen.

    Several users get one list to watch together, with the rating expected of each.

    \b
    Examples:
      nightreel recommend 10
      nightreel recommend 10 --genre comedy --count 5 --csv
      nightreel recommend --all --csv
      nightreel recommend ann bob cleo --seen 1
      nightreel recommend ann --watchlist
      nightreel recommend ann bob --among festival.csv
      nightreel recommend --ratings friends.csv --csv
      nightreel recommend --ratings letterboxd-export.zip
    """
    if bool(users) + everyone + bool(ratings) != 1:
        raise click.UsageError("Give either a USER or --ratings FILE or --all.")
    if not users and (watchlist or among or seen):
        raise click.UsageError("--watchlist, --among and --seen need a USER.")
    if watchlist and among:
        raise click.UsageError("Give either --watchlist or --among FILE.")
    is_default = (
        click.get_current_context().get_parameter_source("count") is ParameterSource.DEFAULT
    )
    most = None if is_default and (watchlist or among) else count
    with closing(open_build(out)) as db:
        found, genre = [*dict.fromkeys(find_user(db, it) for it in users)], find_genre(db, genre)
        if ratings:
            _for_visitors(db, out, ratings, genre, count, output)
        elif everyone:
            _every_top_list(db, genre, count, output)
        elif len(found) == 1 and watchlist:
            _watchlist(db, found[0], genre, most, output)
        elif len(found) == 1 and not (among or seen):
            _top_list(db, found[0], genre, count, output)
        else:
            print_group_list(
                db,
                found,
                among=among,
                watchlists=watchlist,
                most_seen=seen,
                genre=genre,
                count=most,
                output=output,
            )


def _top_list(db: sqlite3.Connection, user: str, genre: str, count: int, output: Output) -> None:
    found = run_query(db, "recommend", user=user, genre=genre, count=count)
    disliked = any(db.execute(DISLIKED_IN_GENRE, {"user": user, "genre": genre}))
    title = f"{genre or 'Films'} for user {user}"
    print_list(found, count, output, title, TABLE_COLUMNS, DISLIKED if disliked else None)


def _every_top_list(db: sqlite3.Connection, genre: str, count: int, output: Output) -> None:
    columns = columns_of(run_query(db, "recommend"))
    rows = (
        row
        for (user,) in db.execute("select id from users order by position")
        for row in run_query(db, "recommend", user=user, genre=genre, count=count)
    )
    print_rows(columns, rows, output, table_columns=("userId", *TABLE_COLUMNS))
    if count > LIST_LENGTH:
        note(f"A build keeps {LIST_LENGTH} films a list, so none has {count}.")


def _watchlist(
    db: sqlite3.Connection, user: str, genre: str, count: int | None, output: Output
) -> None:
    found = run_query(db, "watchlist", user=user, genre=genre)
    columns = columns_of(found)
    rows, shown = found.fetchall()[:count], [name for name in TABLE_COLUMNS if name in columns]
    title = f"{genre or 'Films'} on the watchlist of user {user}"
    print_rows(columns, rows, output, title=title, table_columns=shown)
    if not rows:
        note(f"There is no {genre + ' ' if genre else ''}film on their watchlist.")


def _for_visitors(
    db: sqlite3.Connection, out: Path, path: Path, genre: str, count: int, output: Output
) -> None:
    from nightreel.cli.progress import shown_progress
    from nightreel.cli.recommend_ratings import COLUMNS, Visitors
    from nightreel.ingest.command_inputs import read_visitors
    from nightreel.settings import read_settings
    from nightreel.store.load import read_titles

    visitors, day_first = Visitors(db), read_settings(out).reading.day_first
    with shown_progress() as progress:
        people, seen = read_visitors(path, read_titles(db), visitors.scale, progress, day_first)
        rows = visitors.lists(people, seen, genre, count, progress)
    shown = [name for name in VISITOR_COLUMNS if visitors.predicts or name != "predicted_rating"]
    print_rows(COLUMNS, rows, output, table_columns=shown)
