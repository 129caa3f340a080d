"""Split the default model's scores among the ratings that they come from, to give reasons."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from nightreel.domain.ratings import Ratings
from nightreel.domain.scale import LIKED
from nightreel.models.default.blend import Blend, squash
from nightreel.models.default.signals import ItemBased, Signal
from nightreel.models.kinship import Kinship, Ties, named_films
from nightreel.numeric.arrays import Floats, Indices, Mask, Sparse

USERS_AT_ONCE = 32  # whose shares still fit in the processor's cache


def reasons(
    blend: Blend,
    signals: Mapping[str, Signal],
    feedback: Ratings,
    kinship: Kinship,
    ties: Ties,
    users: Indices,
    films: Indices,
) -> Indices:
    """`Scores.because`: for each pair, the liked film with the best claim to be named."""
    by_user = shares_of(blend, signals, feedback, feedback.stars >= LIKED, users, films)
    return named_films(films, by_user, kinship, ties.between)


def shares_of(
    blend: Blend,
    signals: Mapping[str, Signal],
    feedback: Ratings,
    counted: Mask,
    users: Indices,
    films: Indices,
) -> Iterator[tuple[Indices, Floats]]:
    """For each user in turn, their counted films, and their shares: those films x their pairs.

    `signals` are the evidence to split, for the histories in `feedback`. The pairs
    `(users, films)` are distinct, and in order of user.
    """
    weights, pairs = blend.weights_of(feedback.user_counts), _Pairs(feedback.n_films)
    for first in range(0, feedback.n_users, USERS_AT_ONCE):
        bounds = np.arange(first, min(first + USERS_AT_ONCE, feedback.n_users) + 1)
        asked = slice(*np.searchsorted(users, bounds[[0, -1]]))
        pairs.become(users[asked], films[asked])
        entries = np.arange(*feedback.user_starts[bounds[[0, -1]]])
        shares = _Shares(bounds, pairs, feedback, entries[counted[entries]])
        for name, signal in signals.items():
            shares.add(signal, weights[name][pairs.users], blend.evidence[name])
        yield from shares.by_user()


class _Pairs:
    """The pairs of a run of users and films. Its table is slow to make, so each run reuses it."""

    def __init__(self, n_films: int) -> None:
        self._table, self._width = np.full(USERS_AT_ONCE * n_films, -1, np.int32), n_films
        self.users: Indices = np.empty(0, int)
        self.films: Indices = np.empty(0, int)

    def become(self, users: Indices, films: Indices) -> None:
        self._table[self._rows(self.users) + self.films] = -1
        self._table[self._rows(users) + films] = np.arange(len(films))
        self.users, self.films = users, films

    def within(self, matrix: Sparse, users: Indices) -> tuple[Indices, Indices, Floats]:
        """The entries that are pairs, if each row is one of these users': row, pair and value."""
        cells = np.repeat(self._rows(users), np.diff(matrix.indptr))
        pairs = self._table.take(np.add(cells, matrix.indices, out=cells))
        hits = np.flatnonzero(pairs >= 0)
        rows = np.repeat(np.arange(len(users)), np.diff(np.searchsorted(hits, matrix.indptr)))
        return rows, pairs.take(hits), matrix.data.take(hits)

    def _rows(self, users: Indices) -> Indices:
        return (users % USERS_AT_ONCE).astype(np.intp) * self._width


class _Shares:
    """For each of a run of users, their counted ratings x their pairs.

    The matrices lie end to end in one array, so that a sparse signal is added to all at once.
    """

    def __init__(self, bounds: Indices, pairs: _Pairs, feedback: Ratings, entries: Indices) -> None:
        """`bounds` has the users and one more, and `entries` the places of the counted ratings."""
        self._users, self._pairs, self._entries = bounds[:-1], pairs, entries
        self._sources = feedback.where(entries)
        starts, firsts = (np.searchsorted(it.users, bounds) for it in (pairs, self._sources))
        owners = self._sources.users - bounds[0]
        offsets = np.concatenate([[0], np.diff(starts)[owners].cumsum()])
        self._cells = np.zeros(offsets[-1], np.float32)
        self._origins = offsets[:-1] - starts[owners]  # plus a pair, that is a rating's cell
        self._spans = [
            (slice(start, stop), slice(first, last), matrix.reshape(last - first, stop - start))
            for (start, stop), (first, last) in zip(pairwise(starts), pairwise(firsts), strict=True)
            for matrix in [self._cells[offsets[first] : offsets[last]]]
        ]

    def add(self, signal: Signal, weights: Floats, scale: float) -> None:
        """`weights` has the signal's for each pair."""
        sources, pairs = self._sources, self._pairs
        if isinstance(signal, ItemBased):
            _, found, values = pairs.within(signal.values[self._users], self._users)
            totals = np.zeros_like(weights)
            totals[found] = values
            gains = weights * _gains(totals, scale)
            strengths = signal.weights.data[self._entries]
            some = np.flatnonzero(strengths)
            neighbours = signal.similarity[sources.films[some]]
            rows, found, values = pairs.within(neighbours, sources.users[some])
            terms = values * strengths[some].take(rows) * gains.take(found)
            self._cells[self._origins[some].take(rows) + found] += terms
        elif signal.terms:
            targets, terms = signal.films.take(pairs.films, axis=0), signal.terms(sources)
            spans = zip(self._users, self._spans, strict=True)
            totals = np.hstack([targets[asked] @ signal.users[user] for user, (asked, *_) in spans])
            targets *= (weights * _gains(totals, scale))[:, None]
            for asked, theirs, shares in self._spans:
                shares += terms[theirs] @ targets[asked].T

    def by_user(self) -> Iterator[tuple[Indices, Floats]]:
        return ((self._sources.films[theirs], shares) for _, theirs, shares in self._spans)


def _gains(totals: Floats, scale: float) -> Floats:
    """What a unit of a signal adds to a score, once these totals of it have been squashed."""
    scaled = np.abs(totals, dtype=np.float32) / scale + 1e-6
    squash(squashed := scaled.copy())
    return squashed / scaled / scale
