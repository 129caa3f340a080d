"""A film's neighbours by a classic method, worked out from the build's own films and ratings."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np

from generator.data.dataset import keys_of
from generator.data.film import Film
from generator.data.ratings import NO_DATE, Ratings
from generator.models.base import Training
from generator.models.classic.neighbours import neighbours
from generator.store.list_tables import SCORE_DECIMALS
from generator.store.read import read_record, read_scale, sql

COLUMNS = ("similar_to", "rank", "movieId", "title", "year", "genres", "score")


def neighbour_rows(
    db: sqlite3.Connection, name: str, options: Mapping[str, str | float], film_id: str, count: int
) -> list[tuple[Any, ...]]:
    """Up to `count` rows of COLUMNS, best first."""
    films = _films(db)
    asked = np.flatnonzero([film.id == film_id for film in films])
    training = Training(_ratings(db), films, options)
    count = min(count, len(films))
    _, others, scores = neighbours(name, training, asked, count, read_record(db).private)
    found = zip((films[it] for it in others), scores.round(SCORE_DECIMALS).tolist(), strict=True)
    return [
        (film_id, rank, film.id, film.title, film.year, ", ".join(film.genres) or None, score)
        for rank, (film, score) in enumerate(found, 1)
    ]


def _films(db: sqlite3.Connection) -> list[Film]:
    """As far as a model looks at them, in the order of their positions."""
    tags, credits = defaultdict(list), defaultdict(list)
    for film_id, _, tag, users in db.execute("select * from film_tags"):
        tags[film_id].append((tag, users))
    for film_id, role, _, name in db.execute("select * from film_credits order by rank"):
        credits[film_id, role].append(name)
    return [
        Film(
            id=row["id"],
            title=row["title"],
            year=row["year"],
            genres=tuple(json.loads(row["genres"])),
            tags=tuple(tags[row["id"]]),
            plot=row["plot"] or "",
            tagline=row["tagline"] or "",
            cast=tuple(credits[row["id"], "cast"]),
            directors=tuple(credits[row["id"], "director"]),
            keywords=tuple(credits[row["id"], "keyword"]),
        )
        for row in db.execute("select * from films order by position")
    ]


def _ratings(db: sqlite3.Connection) -> Ratings:
    """Without their dates."""
    scale = read_scale(db)
    cells = np.fromiter(chain.from_iterable(db.execute(sql("queries/all_ratings"))), np.float64)
    users, films, values = cells.reshape(-1, 3).T
    order = np.lexsort((films, users))
    user_keys, film_keys = (
        keys_of(id_ for (id_,) in db.execute(f"select id from {table} order by position"))
        for table in ("users", "films")
    )
    return Ratings(
        users[order].astype(np.int32),
        films[order].astype(np.int32),
        scale.to_stars(values[order]).astype(np.float32),
        np.full(len(order), NO_DATE),
        user_keys,
        film_keys,
    )
