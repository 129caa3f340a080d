"""The signals that the default model blends. Each scores every film for a user.

Evidence, which can be traced to single ratings:

    taste       the ranking factorisation
    audience    links from the user's films, in proportion to their stars
    title       films named like those that the user liked: mostly the rest of a series
    just seen   what people rated soon after the user's last two or three films
    recent      the same for the films that the user liked lately

Context, from the history as a whole:

    stars       the rating factorisation
    genre       how much more than other people the user watches the film's genres
    depth       the same for films as famous, or as obscure, as this one
    fame        how many people rated the film
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import call
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from generator.arrays import Floats, Indices, Sparse
from generator.data.ratings import Ratings
from generator.models import ranking
from generator.models.base import Epoch, Training
from generator.models.links import (
    ages_of,
    audience_links,
    favour_shared_genres,
    sequence_links,
    title_links,
)
from generator.models.ranking import Factorisation, Factors, factorise, liking
from generator.models.stars import Stars
from generator.models.traits import bands, fame_of, genre_flags, unit_rows
from generator.parallel import in_parallel


class Linked(NamedTuple):
    """A signal that follows links from a user's films, each weighed by its stars and age."""

    weigh: Callable[[Floats, Floats], Floats]
    links: Sparse


class LinkShares(NamedTuple):
    """Each link from one of a user's films to one of some others, as columns."""

    signals: Indices  # a place in `Signals.linked`
    sources: Indices  # a place among the user's films
    targets: Indices  # a place among the others
    shares: Floats


@dataclass(frozen=True)
class Context:
    """A signal that is `users @ films.T`."""

    users: Floats
    films: Floats

    @classmethod
    def affinity(cls, ratings: Ratings, weights: Floats, kinds: Floats) -> Self:
        """For each kind of film, the log of its share of a user's films over its usual share."""
        kinds = kinds / np.maximum(kinds.sum(axis=1, keepdims=True), 1e-12)
        own = ratings.matrix(weights) @ kinds
        usual = own.sum(axis=0) / max(float(own.sum()), 1e-12) + 1e-4
        prior = 8  # ratings' worth of belief that a user is like everyone else
        shares = (own + prior * usual) / (own.sum(axis=1, keepdims=True) + prior)
        return cls(np.log(shares / usual), kinds)


@dataclass(frozen=True)
class Signals:
    history: Sparse  # users x films, in stars
    ages: Floats  # of the history's entries
    film_counts: Indices
    taste: Factors
    audience: Sparse
    title: Sparse
    sequence: Sparse
    stars: Stars
    genre: Context
    depth: Context

    @classmethod
    def fit(cls, training: Training) -> Self:
        ratings, progress = training.ratings, training.progress
        liked, ones = liking(ratings.stars), np.ones(len(ratings), np.float32)
        flags = genre_flags(training.films)
        genres = unit_rows(flags)
        taste = Factorisation(ratings, liked)
        for epoch in progress.track(range(1, ranking.EPOCHS + 1), "Learning tastes"):
            training.curve.append(Epoch("ranking", epoch, taste.epoch()))
        stars = Stars.fit(training, factorise(ratings, ones, size=24))
        jobs: list[Callable[[], Sparse]] = [
            lambda: audience_links(ratings),
            # People rate unrelated films in one sitting, and those would make absurd reasons.
            lambda: favour_shared_genres(sequence_links(ratings), genres, genres, floor=0.5),
            lambda: favour_shared_genres(title_links(training.films), genres, genres, floor=0.15),
        ]
        audience, sequence, title = progress.track(in_parallel(call, jobs), "Linking films", 3)
        return cls(
            history=ratings.matrix(ratings.stars),
            ages=ages_of(ratings),
            film_counts=ratings.film_counts,
            taste=taste.factors(),
            audience=audience,
            title=title,
            sequence=sequence,
            stars=stars,
            genre=Context.affinity(ratings, liked, flags),
            depth=Context.affinity(ratings, ones, bands(fame_of(ratings.film_counts), 0.7)),
        )

    def among(self, films: Indices) -> Self:
        """The same users and histories, but only these films to score."""
        if len(films) == len(self.film_counts):
            return self
        return replace(
            self,
            film_counts=self.film_counts[films],
            taste=replace(self.taste, films=self.taste.films[films]),
            audience=self.audience[:, films],
            title=self.title[:, films],
            sequence=self.sequence[:, films],
            stars=replace(self.stars, films=self.stars.films[films]),
            genre=replace(self.genre, films=self.genre.films[films]),
            depth=replace(self.depth, films=self.depth.films[films]),
        )

    @cached_property
    def user_counts(self) -> Indices:
        return np.diff(self.history.indptr)

    @cached_property
    def linked(self) -> dict[str, Linked]:
        return {
            "audience": Linked(lambda stars, _: stars / 4.5, self.audience),
            "title": Linked(lambda stars, _: liking(stars), self.title),
            "just seen": Linked(
                lambda stars, ages: _bearable(stars) * _fading(ages, 2), self.sequence
            ),
            "recent": Linked(lambda stars, ages: liking(stars) * _fading(ages, 8), self.sequence),
        }

    @cached_property
    def context(self) -> dict[str, Context]:
        everyone = np.ones((len(self.user_counts), 1), np.float32)
        return {
            "stars": Context(self.stars.users, self.stars.films),
            "genre": self.genre,
            "depth": self.depth,
            "fame": Context(everyone, fame_of(self.film_counts)[:, None]),
        }

    @cached_property
    def context_films(self) -> Floats:
        """The films' side of all the context, so that one product gives the sum of it."""
        return np.hstack([context.films for context in self.context.values()])

    # Evidence is divided by the root of the amount of it, which puts a user with one rating on
    # the same scale as a user with a thousand.

    def tastes(self, users: Indices) -> Floats:
        """The taste signal: users x films."""
        return (self.taste.users[users] / self._roots[users, None]) @ self.taste.films.T

    def followed(self, name: str, users: Indices) -> Sparse:
        """A linked signal: users x films."""
        weigh, links = self.linked[name]
        weights = self.history[users]
        weights.data = weigh(weights.data, self._ages[users].data)
        weights.data /= np.repeat(np.sqrt(weights.sum(axis=1) + 1), np.diff(weights.indptr))
        weights.eliminate_zeros()
        return csr_array(weights @ links)

    def rated_by(self, user: int) -> tuple[Indices, Floats, Floats]:
        """A user's films, their stars and their ages."""
        entries = slice(self.history.indptr[user], self.history.indptr[user + 1])
        return self.history.indices[entries], self.history.data[entries], self.ages[entries]

    def taste_shares(self, user: int, films: Indices) -> Floats:
        """What each of a user's ratings adds to the taste signal: rated x films."""
        rated, stars, _ = self.rated_by(user)
        return self.taste.shares(user, rated, liking(stars) / self._roots[user], films)

    def link_shares(self, user: int, films: Indices) -> LinkShares:
        """The same for all the linked signals at once. `films` has no repeats."""
        rated, stars, ages = self.rated_by(user)
        weights = np.array([weigh(stars, ages) for weigh, _ in self.linked.values()])
        weights /= np.sqrt(weights.sum(axis=1, keepdims=True) + 1)
        signals, sources = np.nonzero(weights)
        links = self._stacked[signals * len(self.film_counts) + rated[sources]]

        places = np.full(len(self.film_counts), -1, np.int32)
        places[films] = np.arange(len(films))
        targets = places.take(links.indices)
        hits = np.flatnonzero(targets >= 0)
        rows = np.searchsorted(links.indptr, hits, side="right") - 1
        signals, sources = signals[rows], sources[rows]
        shares = weights[signals, sources] * links.data[hits]
        return LinkShares(signals, sources, targets[hits], shares)

    @cached_property
    def _ages(self) -> Sparse:
        return csr_array((self.ages, self.history.indices, self.history.indptr), self.history.shape)

    @cached_property
    def _stacked(self) -> Sparse:
        """Each linked signal's links, one below the other."""
        return csr_array(vstack([links for _, links in self.linked.values()]))

    @cached_property
    def _roots(self) -> Floats:
        return np.sqrt(self.user_counts + 1, dtype=np.float32)


def _bearable(stars: Floats) -> Floats:
    """1 unless the film was disliked: nobody wants the sequel to a film they hated."""
    return ((stars - 1) / 2.5).clip(0, 1)


def _fading(ages: Floats, span: float) -> Floats:
    return np.where(ages < 4 * span, np.exp(-ages / span), 0)
