"""The films that compete for a place in a list.

In a catalogue of modest size they all do. In a larger one, scoring the long tail would be most of
a build's work, for films that almost never win.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nightreel.domain.film import Described
from nightreel.models.features import films_by_genre
from nightreel.numeric.arrays import Indices

POOL_FILMS = 15_000
POOL_FILMS_PER_GENRE = 500
POOL_FILMS_FOR_MANY = 10_000  # since each user's lists score the whole pool


def pool_of(
    films: Sequence[Described], viewers: Indices, keys: NDArray[np.uint64], for_many: bool = False
) -> Indices:
    """The best-known films, overall and in each genre, and new releases. `keys` settle ties."""
    most = POOL_FILMS_FOR_MANY if for_many else POOL_FILMS
    if len(films) <= most:
        return np.arange(len(films))
    rarity = np.argsort(np.lexsort((keys, -viewers)))
    known = [
        some[np.argsort(rarity[some])[:POOL_FILMS_PER_GENRE]]
        for some in films_by_genre(films).values()
    ]
    is_release = [film.sitelinks > 0 for film in films]
    # Among films that nobody has seen the order is arbitrary, so they only keep a pool from being
    # too small to choose from.
    size = np.clip(np.count_nonzero(viewers), POOL_FILMS // 3, most)
    return np.union1d(np.flatnonzero((rarity < size) | is_release), np.concatenate(known))
