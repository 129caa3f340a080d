"""From a source's files to the one Dataset."""

from collections import Counter
from pathlib import Path

import numpy as np

from generator.data.catalogue import Films, read_catalogue, with_links, with_uniform_genres
from generator.data.dataset import Dataset, keys_of
from generator.data.files import DataFile
from generator.data.forms import RATINGS
from generator.data.header import NoHeaderError
from generator.data.indexing import in_order, indices_of, merge_repeats
from generator.data.layout import Layout, layout_of
from generator.data.metadata import with_metadata
from generator.data.notes import Notes
from generator.data.options import ReadOptions
from generator.data.origins import MOVIES_DATASET, origin_of, recognise
from generator.data.rated_films import identify
from generator.data.ratings import Ratings
from generator.data.reader import read_table
from generator.data.releases import RELEASES
from generator.data.sample import read_sample
from generator.data.scale import Scale
from generator.data.sources import Source
from generator.data.table import Table
from generator.data.tags import with_tags
from generator.data.text import quoted
from generator.data.values import choose_scale, numbers_of, rated_rows, times_of
from generator.errors import NightreelError
from generator.progress import Progress


def load_dataset(
    source: Source, metadata: Path | None, options: ReadOptions, progress: Progress
) -> Dataset:
    notes = Notes()
    layout = layout_of(source.path, options.catalogue) if source.path else None
    ratings_file = layout.ratings if layout else None
    catalogue = layout.catalogue if layout else None
    films = read_catalogue(catalogue, notes, progress) if catalogue else {}
    user_ids, films, ratings, scale = _read_ratings(ratings_file, films, options, notes, progress)

    release = source.name if source.name in RELEASES else recognise(ratings, ratings_file)
    if layout:
        films = _with_extras(films, layout, notes)
    if metadata:
        # Only the 100K release numbers its films in a way of its own.
        movielens_ids = release not in (None, "movielens-100k")
        films = with_metadata(films, metadata, movielens_ids, notes, progress)
    return Dataset(
        tuple(user_ids),
        tuple(with_uniform_genres(films.values())),
        ratings,
        scale,
        origin_of(release),
        MOVIES_DATASET if metadata else None,
        tuple(notes),
    )


def _with_extras(films: Films, layout: Layout, notes: Notes) -> Films:
    for file, add in ((layout.links, with_links), (layout.tags, with_tags)):
        try:
            films = add(films, file, notes) if file else films
        # A links.csv beside the ratings may as well be what `nightreel links --csv` printed.
        except NoHeaderError as error:
            notes.append(f"Not read: {error}")
    return films


def _read_ratings(
    file: DataFile | None, catalogue: Films, options: ReadOptions, notes: Notes, progress: Progress
) -> tuple[list[str], Films, Ratings, Scale]:
    """The users, and the films with any that the catalogue lacked, both in index order."""
    table = _rated_table(file, options, notes, progress)
    scale = choose_scale(table, options, notes)
    rated, films = identify(table, catalogue, set(options.previous_film_ids), notes)
    user_ids, film_ids = in_order(table["user"].values[1:]), in_order(films)
    _note_near_namesakes(user_ids, notes)
    rows = (
        indices_of(table["user"], user_ids),
        indices_of(rated, film_ids),
        scale.to_stars(numbers_of(table))[table["rating"].codes],
        times_of(table, options.day_first, notes),
    )
    del table, rated  # at 32 million ratings, a gigabyte
    users, film_indices, stars, times = merge_repeats(*rows)
    notes.tally(len(rows[0]) - len(users), "Repeated ratings of a film by one user, merged")
    ratings = Ratings(
        users, film_indices, stars.astype(np.float32), times, keys_of(user_ids), keys_of(film_ids)
    )
    return user_ids, {film_id: films[film_id] for film_id in film_ids}, ratings, scale


def _note_near_namesakes(user_ids: list[str], notes: Notes) -> None:
    """Ann and ann may be two people, so they are not merged; but it is more often a slip."""
    uses = Counter(map(str.casefold, user_ids))
    if alike := [user for user in user_ids if uses[user.casefold()] > 1]:
        such = f"such as {quoted(alike[0])}, kept apart"
        notes.tally(len(alike), f"Users whose ids differ only in letter case, {such}")


def _rated_table(
    file: DataFile | None, options: ReadOptions, notes: Notes, progress: Progress
) -> Table:
    form = RATINGS.naming(
        user=options.user_column,
        film=options.film_column,
        rating=options.rating_column,
        date=options.date_column,
    )
    table = read_table(file, form, notes, progress=progress) if file else read_sample()
    table = rated_rows(table, notes)
    if not len(table):
        raise NightreelError(f"{file} has no ratings below its header. Export it again.")
    table.require_names("user", "film")
    return table
