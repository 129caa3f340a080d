"""The signals that follow links from each film of a user's history.

Each is divided by the root of the amount of evidence, which puts a user with one rating on the
same scale as a user with a thousand.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from generator.arrays import Floats, Indices, Sparse, row_of
from generator.data.ratings import Ratings
from generator.models.ranking import liking


class Linked(NamedTuple):
    """A signal that follows links from a user's films, each weighed by its stars and age."""

    weigh: Callable[[Floats, Floats], Floats]
    links: Sparse


class LinkShares(NamedTuple):
    """Each link from one of a user's films to one of some others, as columns."""

    signals: Indices  # a place in `Following.linked`
    sources: Indices  # a place among the user's films
    targets: Indices  # a place among the others
    shares: Floats


class Following:
    """`history` is users x films, in stars, and `ages` has a value for each of its entries."""

    def __init__(
        self, history: Sparse, ages: Floats, audience: Sparse, title: Sparse, sequence: Sparse
    ) -> None:
        self._history = history
        self._ages = csr_array(history)  # it shares the indices
        self._ages.data = np.asarray(ages, np.float32)
        self.linked = {
            "audience": Linked(lambda stars, _: stars / 4.5, audience),
            "title": Linked(lambda stars, _: liking(stars), title),
            "just seen": Linked(lambda stars, ages: _bearable(stars) * _fading(ages, 2), sequence),
            "recent": Linked(lambda stars, ages: liking(stars) * _fading(ages, 8), sequence),
        }

    def scores(self, name: str, users: Indices) -> Sparse:
        """One of the signals: users x films."""
        weigh, links = self.linked[name]
        weights = self._history[users]
        weights.data = weigh(weights.data, self._ages[users].data)
        weights.data /= np.repeat(np.sqrt(weights.sum(axis=1) + 1), np.diff(weights.indptr))
        weights.eliminate_zeros()
        return csr_array(weights @ links)

    def shares(self, user: int, films: Indices) -> LinkShares:
        """What each of a user's ratings adds to each signal of `films`, which has no repeats."""
        rated, stars = row_of(self._history, user)
        _, ages = row_of(self._ages, user)
        weights = np.array([weigh(stars, ages) for weigh, _ in self.linked.values()])
        weights /= np.sqrt(weights.sum(axis=1, keepdims=True) + 1)
        signals, sources = np.nonzero(weights)
        n_films = self._history.shape[1]
        links = self._stacked[signals * n_films + rated[sources]]

        places = np.full(n_films, -1, np.int32)
        places[films] = np.arange(len(films))
        targets = places.take(links.indices)
        hits = np.flatnonzero(targets >= 0)
        rows = np.repeat(np.arange(len(sources)), np.diff(np.searchsorted(hits, links.indptr)))
        shares = weights[signals, sources][rows] * links.data[hits]
        return LinkShares(signals[rows], sources[rows], targets[hits], shares)

    @cached_property
    def _stacked(self) -> Sparse:
        """Each signal's links, one below the other."""
        return csr_array(vstack([links for _, links in self.linked.values()]))


def ages_of(ratings: Ratings) -> Floats:
    """How many ratings its user has given since each rating. Ratings of one date share an age."""
    # One key sorts several times as fast as two. Dates span under 2**33 seconds.
    order = np.argsort((ratings.users.astype(np.int64) << 34) + ratings.times)
    users, times = ratings.users[order], ratings.times[order]
    firsts = np.flatnonzero((np.diff(users, prepend=-1) != 0) | (np.diff(times, prepend=0) != 0))
    sizes = np.diff(firsts, append=len(order))
    middles = np.repeat(firsts + (sizes - 1) / 2, sizes)
    ages = np.empty(len(order), np.float32)
    ages[order] = middles[ratings.user_starts[users + 1] - 1] - middles
    return ages


def _bearable(stars: Floats) -> Floats:
    """1 unless the film was disliked: nobody wants the sequel to a film they hated."""
    return ((stars - 1) / 2.5).clip(0, 1)


def _fading(ages: Floats, span: float) -> Floats:
    return np.where(ages < 4 * span, np.exp(-ages / span), 0)
