"""The figures that rank films for everyone: votes, mean and weighted rating."""

from dataclasses import dataclass

import numpy as np

from generator.arrays import Floats, Indices

VOTES_QUANTILE = 0.8
FEWEST_VOTES = 2.0


@dataclass(frozen=True)
class Chart:
    """One entry for each film, on the ratings' own scale; NaN for a film that nobody rated.

    weighted = v / (v + m) * R + m / (v + m) * C, for a film with v votes and mean R.
    """

    votes: Indices
    means: Floats
    weighted: Floats
    enough_votes: float  # m: the 80th percentile of the rated films' votes
    overall_mean: float  # C: the mean of their means

    def ranks(self) -> Indices:
        """Each film's place, from 1. Films with too few votes follow the rest; unrated are last."""
        order = np.lexsort((-self.votes, -self.weighted, self.votes < self.enough_votes))
        return np.argsort(order) + 1


def chart_of(films: Indices, ratings: Floats, n_films: int) -> Chart:
    """The chart of `ratings`, each of which was given to the film at the same place in `films`."""
    votes = np.bincount(films, minlength=n_films)
    rated = votes > 0
    means = np.bincount(films, ratings, n_films) / np.where(rated, votes, np.nan)
    if not rated.any():
        return Chart(votes, means, means, FEWEST_VOTES, 0.0)
    enough = max(float(np.quantile(votes[rated], VOTES_QUANTILE)), FEWEST_VOTES)
    overall = float(means[rated].mean())
    weighted = (votes * means + enough * overall) / (votes + enough)
    return Chart(votes, means, weighted, enough, overall)
