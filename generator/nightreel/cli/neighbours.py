"""A film's neighbours by a classic method, worked out from the build's own films and ratings."""

import sqlite3
from typing import Any

import numpy as np

from nightreel.domain.list_entry import SCORE_DECIMALS
from nightreel.models.base import Training
from nightreel.models.classic.neighbours import by_cosine, neighbours
from nightreel.setting_checks import Given
from nightreel.store.load import read_films, read_histories, read_library
from nightreel.store.models import read_stories
from nightreel.store.read import read_record

COLUMNS = (
    "similar_to",
    "rank",
    "movieId",
    "title",
    "year",
    "genres",
    "score",
    "imdb_id",
    "tmdb_id",
)


def neighbour_rows(
    db: sqlite3.Connection, name: str, options: Given, film_id: str, count: int
) -> list[tuple[Any, ...]]:
    """Up to `count` rows of COLUMNS, best first."""
    films = read_films(db)
    asked = np.flatnonzero([film.id == film_id for film in films])
    training = Training(read_histories(db), films, options)
    stories = read_stories(db) if name == "plot" else None
    kept = by_cosine(stories.vectors) if stories else None
    private, library = read_record(db).hides_members, read_library(db)
    _, others, scores = neighbours(name, training, asked, count, private, kept, library)
    found = zip((films[it] for it in others), scores.round(SCORE_DECIMALS).tolist(), strict=True)
    return [
        (film_id, rank, film.id, film.title, film.year, genres, score, film.imdb_id, film.tmdb_id)
        for rank, (film, score) in enumerate(found, 1)
        for genres in [", ".join(film.genres) or None]
    ]
