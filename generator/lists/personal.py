"""Each user's top list, and their top list within each genre."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from generator.arrays import Floats, Indices, Sparse, blocks
from generator.data.film import Film
from generator.data.ratings import Ratings
from generator.lists.genres import Genres
from generator.lists.top import top
from generator.models.base import NO_FILM, Model
from generator.parallel import in_parallel
from generator.progress import SILENT, Progress

HALF_MATCH_RANK = 500


class ListRows(NamedTuple):
    """Entries of some users' lists, as columns, ordered by user, genre and rank."""

    users: Indices
    genres: list[str | None]  # None for the list over all genres
    ranks: Indices
    films: Indices
    scores: Floats
    matches: Indices  # 1 to 99
    stars: Floats | None  # not yet clipped to the owner's scale
    because: Indices  # a film, or NO_FILM
    reasons: list[str | None]  # what is true instead, where `because` is NO_FILM


def personal_lists(
    model: Model, ratings: Ratings, films: Sequence[Film], progress: Progress = SILENT
) -> Iterator[ListRows]:
    """The lists of a block of users at a time. No list holds a film that its user has rated."""
    work = partial(_lists, model, ratings.matrix(ratings.stars), Genres(films, ratings.film_counts))
    runs = blocks(ratings.n_users, ratings.n_films)
    return progress.track(in_parallel(work, runs), "Making lists", len(runs))


def _lists(model: Model, rated: Sparse, genres: Genres, users: Indices) -> ListRows:
    scores = model.scores(users)
    lowest = scores.min(axis=1)
    scores[rated[users].tocoo().coords] = -np.inf
    ordinary = np.maximum(_ordinary(scores), lowest)

    found = []
    for genre, members in enumerate(genres.members):
        rows, ranks, places = top(scores.take(members, axis=1) if genre else scores)
        found.append(np.stack([rows, np.full(len(rows), genre), ranks, members[places]]))
    entries = np.concatenate(found, axis=1)
    rows, of_genre, ranks, films = entries[:, np.argsort(entries[0], kind="stable")]

    because = _because(model, users, rows, films)
    reasons: list[str | None] = [None] * len(rows)
    if because is None:
        because = np.full(len(rows), NO_FILM)
    else:
        for entry in np.flatnonzero(because == NO_FILM):
            reasons[entry] = genres.standing(films[entry], of_genre[entry])

    listed, best = scores[rows, films], scores.max(axis=1)[rows]
    return ListRows(
        users=users[rows],
        genres=[genres.names[genre] for genre in of_genre.tolist()],
        ranks=ranks,
        films=films,
        scores=listed,
        matches=_matches(listed, best, ordinary[rows]),
        stars=model.stars(users[rows], films),
        because=because,
        reasons=reasons,
    )


def _because(model: Model, users: Indices, rows: Indices, films: Indices) -> Indices | None:
    because = np.full(len(rows), NO_FILM)
    ends = np.searchsorted(rows, np.arange(len(users) + 1))
    for user, (start, stop) in zip(users.tolist(), pairwise(ends), strict=True):
        distinct, places = np.unique(films[start:stop], return_inverse=True)
        if (liked := model.because(user, distinct)) is None:
            return None
        because[start:stop] = liked[places]
    return because


def _ordinary(scores: Floats) -> Floats:
    """About each row's HALF_MATCH_RANKth score, or its lowest in a small catalogue."""
    stride = max(scores.shape[1] // 10_000, 1)
    sample = scores[:, ::stride]
    place = max(sample.shape[1] - HALF_MATCH_RANK // stride, 0)
    return np.partition(sample, place, axis=1)[:, place]


def _matches(scores: Floats, best: Floats, ordinary: Floats) -> Indices:
    """99 for a user's best film, halving with each fall as great as that to an ordinary film."""
    falls = (best - scores) / np.maximum(best - ordinary, 1e-6)
    return np.rint(99 * 0.5**falls).clip(1).astype(np.int32)
