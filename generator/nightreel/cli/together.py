"""`nightreel recommend` for several people at once, or among the films of a list."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nightreel.cli.output import Output, note, print_rows
from nightreel.domain.plain_text import counted
from nightreel.domain.scale import Scale
from nightreel.errors import NightreelError
from nightreel.lists.groups import NO_STARS, STAR, Forecast, group_list
from nightreel.store.forecasts import read_forecasts
from nightreel.store.read import read_scale

FILMS = (
    "select id, title, year, genres, minutes, imdb_id, tmdb_id, held from films order by position"
)
NOT_IN_TABLE = ("movieId", "genres", "imdb_id", "tmdb_id")


def print_group_list(
    db: sqlite3.Connection,
    users: Sequence[str],
    *,
    among: Path | None,
    watchlists: bool,
    most_seen: int,
    genre: str,
    count: int | None,
    output: Output,
) -> None:
    """Of the films in the file `among`, or on the users' `watchlists`, or else of all held."""
    people = dict(zip(users, read_forecasts(db, users), strict=True))
    films = db.execute(FILMS).fetchall()
    asked = None
    if among:
        found = _films_in(db, among)
        asked = {position for position, film in enumerate(films) if film["id"] in found}
    elif watchlists:
        asked = {film for person in people.values() for film in person.wanted}
    held = (position for position, film in enumerate(films) if film["held"])
    ranked = group_list([*people.values()], asked, most_seen, held)
    if asked and (seen := len(asked) - len(ranked)):
        note(f"Left out as seen: {counted(seen, 'film')}. --seen {len(users)} ranks them all.")
    if genre:
        ranked = [film for film in ranked if genre in json.loads(films[film]["genres"])]

    columns = ["rank", "movieId", "title", "year", "genres", "minutes"]
    columns += [*(f"for_{user}" for user in users), "wanted_by", "seen_by", "imdb_id", "tmdb_id"]
    rows = [*_rows(ranked[:count], films, people, read_scale(db))]
    shown = [
        name
        for place, name in enumerate(columns)
        if name not in NOT_IN_TABLE and any(row[place] is not None for row in rows)
    ]
    title = f"{genre or 'Films'} for {', '.join(users)}"
    print_rows(columns, rows, output, title=title, table_columns=shown)
    if count and len(rows) < count:
        note(f"This list has only {len(rows)}: there are no more films to choose from.")


def _films_in(db: sqlite3.Connection, path: Path) -> set[str]:
    from nightreel.ingest.film_lists import read_film_list
    from nightreel.store.load import read_titles

    found, unknown = read_film_list(path, read_titles(db))
    if not found:
        raise NightreelError(f"No film in {path} is in the build. The first is {unknown[0]}.")
    if unknown:
        note(f"Unknown or in doubt, and so not ranked: {counted(len(unknown), 'film')}.")
    for name in unknown:
        note(f"  {name}")
    return set(found)


def _rows(
    ranked: Sequence[int],
    films: Sequence[sqlite3.Row],
    people: Mapping[str, Forecast],
    scale: Scale,
) -> Iterator[tuple[Any, ...]]:
    wanted = {user: set(person.wanted) for user, person in people.items()}
    seen = {user: person.seen for user, person in people.items()}
    for rank, film in enumerate(ranked, 1):
        film_id, title, year, genres, minutes, *ids, _ = films[film]
        ratings = (
            None if stars == NO_STARS else round(max(scale.from_stars(stars / STAR), scale.low), 2)
            for stars in (person.stars[film] for person in people.values())
        )
        names = (", ".join(u for u in people if film in its[u]) or None for its in (wanted, seen))
        genres = ", ".join(json.loads(genres)) or None
        yield rank, film_id, title, year, genres, minutes, *ratings, *names, *ids
