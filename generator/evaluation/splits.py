"""Ways to hide some ratings. Each gives a mask: True for the hidden ones."""

import numpy as np

from generator.arrays import Mask
from generator.chance import pair_keys, uniform
from generator.data.ratings import Ratings

HOLDOUT_USERS = 3000  # about this many at most: more would cost time and teach little


def latest_fifth(ratings: Ratings, seed: int = 0) -> Mask:
    """Each user's newest fifth, rounded down. Without dates, that is a random fifth."""
    keys = pair_keys(ratings.user_keys[ratings.users], ratings.film_keys[ratings.films])
    order = np.lexsort((uniform(keys, seed), ratings.times, ratings.users))
    newer = ratings.user_starts[ratings.users + 1] - 1 - np.arange(len(ratings))
    hidden = np.empty(len(ratings), bool)
    hidden[order] = newer < ratings.user_counts[ratings.users] // 5
    return hidden


def inner_holdout(ratings: Ratings) -> Mask:
    """What a build hides from itself, to learn its blend and measure its quality."""
    sampled = uniform(ratings.user_keys, seed=1) < HOLDOUT_USERS / ratings.n_users
    return latest_fifth(ratings) & sampled[ratings.users]
