"""Write what the database knows of each film."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from generator.addresses import film_page, genre_pages
from generator.arrays import Floats, Indices, Mask
from generator.data.film import Film
from generator.data.scale import Scale
from generator.lists.tiers import tiers_of
from generator.models.chart import Chart
from generator.privacy import without_withheld_tags
from generator.store.insert import Texts, insert_columns, insert_rows
from generator.store.search_tables import write_search

HISTOGRAM_BINS = 10


def write_films(db: sqlite3.Connection, films: Sequence[Film], chart: Chart, shown: Mask) -> None:
    """`shown` marks the films whose ratings and tags may be published."""
    films = without_withheld_tags(films, shown)
    insert_rows(db, "films", _film_rows(films, chart, shown))

    sizes = Counter(genre for film in films for genre in film.genres)
    names = sorted(sizes)
    insert_columns(db, "genres", names, genre_pages(names), [sizes[name] for name in names])
    insert_rows(db, "film_genres", ((genre, film.id) for film in films for genre in film.genres))

    tags = ((film.id, rank, *tag) for film in films for rank, tag in enumerate(film.tags, 1))
    insert_rows(db, "film_tags", tags)
    insert_rows(db, "film_credits", (row for film in films for row in _credit_rows(film)))
    write_search(db, films)


def write_histograms(
    db: sqlite3.Connection, film_ids: Texts, films: Indices, ratings: Floats, scale: Scale
) -> None:
    """Count each film's ratings by value or, on a finer scale, in bins named by their top."""
    values = np.unique(ratings)
    if len(values) > HISTOGRAM_BINS:
        # From zero where that is near, so that 1 to 100 has bins of 10 and not of 9.9.
        low = 0 if 0 < scale.low <= scale.high / HISTOGRAM_BINS else scale.low
        values = np.linspace(low, scale.high, HISTOGRAM_BINS + 1)[1:]
    cells = films * len(values) + np.searchsorted(values, ratings)
    counts = np.bincount(cells)
    rows, bins = np.divmod(np.flatnonzero(counts), len(values))
    insert_columns(db, "film_ratings", film_ids[rows], values.round(4)[bins], counts[counts > 0])


def _film_rows(films: Sequence[Film], chart: Chart, shown: Mask) -> Iterator[tuple[Any, ...]]:
    tiers = tiers_of(chart.weighted, chart.votes)
    columns = (chart.votes.tolist(), chart.means.tolist(), chart.weighted.tolist(), tiers)
    ranks = chart.ranks().tolist()
    for position, (film, *figures) in enumerate(zip(films, *columns, strict=True)):
        yield (
            film.id,
            film.title,
            film.year,
            json.dumps(film.genres, ensure_ascii=False),
            *(figures if shown[position] else [None] * len(figures)),
            json.dumps(film.other_titles, ensure_ascii=False),
            film.minutes,
            film.tagline or None,
            film.plot or None,
            film.series or None,
            film.imdb_id,
            film.tmdb_id,
            film_page(film.id),
            position,
            ranks[position],
        )


def _credit_rows(film: Film) -> Iterator[tuple[str, str, int, str]]:
    credits = {
        "cast": film.cast,
        "company": film.companies,
        "director": film.directors,
        "keyword": film.keywords,
    }
    for role, names in credits.items():
        yield from ((film.id, role, rank, name) for rank, name in enumerate(names, 1))
