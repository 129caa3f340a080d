"""What a group of people's ratings say of each film, with no row for any person.

The similar lists and the visitors' model are made from an Audience, and both are published.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nightreel.domain.film import Film
from nightreel.domain.privacy import MOST_PUBLIC_FACTORS, public_factors, publishable
from nightreel.domain.ratings import NO_DATE, Ratings
from nightreel.domain.scale import WATCHED
from nightreel.models.base import Training
from nightreel.models.factorisation.biases import BIAS_RIDGE, biases_of
from nightreel.models.factorisation.implicit import (
    FilmFactors,
    Regularisation,
    factorise,
    liking,
)
from nightreel.models.features import (
    bands,
    centred,
    genre_flags,
    popularity_of,
    unit_rows,
    with_intercept,
    years_of,
)
from nightreel.models.item_similarity import sequence_similarity
from nightreel.numeric.arrays import Floats, Indices, Sparse, take_rows, take_square

BIAS_FACTORS = 48  # of the taste factors, from which a rarely rated film's bias is estimated


def disliked_below(stars: Floats) -> float:
    """Where dislike begins among people who give these stars: at 3, or lower if they are harsh."""
    return float(np.clip(stars.mean() - 0.45 * stars.std(), 2, 3)) if len(stars) else 3.0


@dataclass(frozen=True)
class Audience:
    counts: Indices  # how many rated each film
    biases: Floats  # the stars that each film adds to its raters' usual
    taste: FilmFactors
    sequence: Sparse  # see `sequence_similarity`
    mean: float  # in stars
    disliked: float  # the stars below which a film is disliked

    @classmethod
    def of(
        cls,
        ratings: Ratings,
        films: Sequence[Film],
        taste: FilmFactors,
        sequence: "Sparse | None" = None,
    ) -> Self:
        """Of people whose ratings are no secret. A `sequence` is given to save working it out."""
        mean, counts = float(ratings.stars.mean()), ratings.film_counts
        traits = np.column_stack(
            [
                unit_rows(genre_flags(films)),
                unit_rows(bands(years_of(films), 8)),
                unit_rows(taste.films[:, :BIAS_FACTORS]),
                popularity_of(counts),
            ]
        )
        traits = with_intercept(centred(traits, counts))
        _, biases = biases_of(ratings, ratings.stars - mean, np.empty((ratings.n_users, 0)), traits)
        sequence = sequence_similarity(ratings) if sequence is None else sequence
        return cls(counts, biases.whole, taste, sequence, mean, disliked_below(ratings.stars))

    @classmethod
    def of_private(cls, ratings: Ratings, films: Sequence[Film]) -> Self:
        """Of private members. No rating of a film with under five raters goes into it.

        Where they are too few to hide among each other, it holds only what the films' published
        histograms give.
        """
        ratings = ratings.where(publishable(ratings, private=True)[ratings.films])
        size = public_factors(ratings)
        if size < MOST_PUBLIC_FACTORS:
            # The order of one person's ratings would stand out among the similar films.
            ratings = replace(ratings, times=np.full_like(ratings.times, NO_DATE))
        if size:
            return cls.of(ratings, films, factorise(ratings, liking(ratings.stars), size))
        mean = float(ratings.stars.mean(dtype=float)) if len(ratings) else WATCHED
        counts, size = ratings.film_counts, ratings.n_films
        biases = ratings.film_sums(ratings.stars - mean) / (counts + BIAS_RIDGE)
        no_factors = np.zeros((size, 0), np.float32)
        taste = FilmFactors(no_factors, no_factors[0], Regularisation(1, 1), 1)
        sequence = sequence_similarity(ratings)
        disliked = disliked_below(np.sort(ratings.stars))  # in an order that tells of nobody
        return cls(counts, biases.astype(np.float32), taste, sequence, mean, disliked)

    def of_films(self, films: Indices) -> Self:
        """Over another catalogue, given as each film's index in this one, or -1 if it has none."""
        return replace(
            self,
            counts=take_rows(self.counts, films),
            biases=take_rows(self.biases, films),
            taste=replace(self.taste, films=take_rows(self.taste.films, films)),
            sequence=take_square(self.sequence, films),
        )


def public_audience(training: Training, private: bool) -> Audience:
    """The one whose tastes may be published."""
    if training.background:
        return training.background.audience
    if private:
        return Audience.of_private(training.ratings, training.films)
    # The training's own also has the films that were only watched, or are only wanted.
    sequence = training.sequence if training.histories.feedback is training.ratings else None
    return Audience.of(training.ratings, training.films, training.taste, sequence)
