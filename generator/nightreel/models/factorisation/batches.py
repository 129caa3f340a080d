"""The ratings, laid out for gradient descent: a row for each user, or a row for each film."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from nightreel.domain.ratings import Ratings
from nightreel.numeric.arrays import Floats, Indices, Mask

BATCH_CELLS = 2**21  # ratings times factors: worth a call, and they still fit the processor's cache
PADDING = 1.25  # how much longer than its shortest row a batch's longest may be


class Batch(NamedTuple):
    """Some rows, padded to one length with entries of no weight, so that BLAS can take them."""

    rows: Indices
    others: Indices  # rows x length: a film in a user's row, or a user in a film's row
    weights: Floats | Mask
    targets: Floats | float


@dataclass(frozen=True, eq=False)
class BatchedRows:
    """Laid out for factors of a given `width`.

    Weights or targets of None are 1 for each rating, and take next to no memory.
    """

    batches: list[Batch]
    masses: Floats  # the total weight of each row

    @classmethod
    def of_users(
        cls, ratings: Ratings, weights: Floats | None, targets: Floats | None, width: int
    ) -> Self:
        return cls._of(ratings.user_starts, ratings.films, weights, targets, width)

    @classmethod
    def both(
        cls, ratings: Ratings, weights: Floats | None, targets: Floats | None, width: int
    ) -> tuple[Self, Self]:
        """A row for each user, and a row for each film."""
        places = np.arange(len(ratings), dtype=np.int32)
        shape = (ratings.n_users, ratings.n_films)
        by_film = csr_array((places, ratings.films, ratings.user_starts), shape=shape).tocsc()
        del places  # at 32 million ratings, each array is an eighth of a gigabyte
        of_films = cls._of(by_film.indptr, by_film.indices, weights, targets, width, by_film.data)
        del by_film
        return cls.of_users(ratings, weights, targets, width), of_films

    @classmethod
    def _of(
        cls,
        starts: Indices,
        others: Indices,
        weights: Floats | None,
        targets: Floats | None,
        width: int,
        order: Indices | None = None,
    ) -> Self:
        """`order` has the place of each entry's weight and target, if that is not its own."""
        counts, batches = np.diff(starts), []
        masses = np.zeros(len(counts), np.float32 if weights is None else weights.dtype)
        for rows in _of_like_length(counts, BATCH_CELLS // max(width, 1)):
            steps = np.arange(max(counts[rows[-1]], 2))  # NumPy gives BLAS no product of length 1
            real = steps < counts[rows, None]
            entries = starts[rows, None] + steps * real  # the padding repeats a row's first entry
            places = entries if order is None else order[entries]
            weighed = real if weights is None else weights[places] * real
            aims = 1.0 if targets is None else targets[places]
            batches.append(Batch(rows, others[entries], weighed, aims))
            masses[rows] = weighed.sum(axis=1)
        return cls(batches, masses)


def _of_like_length(counts: Indices, most_ratings: int) -> Iterator[Indices]:
    """Split the rows into batches, each in order of length. An empty row has nothing to learn."""
    order = np.argsort(counts, kind="stable")[np.count_nonzero(counts == 0) :]
    lengths, start = counts[order], 0
    while start < len(order):
        longest = max(int(PADDING * lengths[start]), 2)
        alike = int(np.searchsorted(lengths, lengths.dtype.type(longest), side="right"))
        stop = min(alike, start + max(most_ratings // longest, 1))
        yield order[start:stop]
        start = stop
