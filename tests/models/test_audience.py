"""What is published with private members must not give their likes away."""

import numpy as np
import pytest
from sklearn.decomposition import FastICA

from nightreel import MIN_RATERS
from nightreel.domain.privacy import public_factors
from nightreel.domain.ratings import Histories
from nightreel.domain.scale import LIKED
from nightreel.lists.similar import similar_lists
from nightreel.models.base import Training
from nightreel.models.public_audience import public_audience
from nightreel.models.visitor.fit import VisitorModel
from tests.factories import planted, ratings_of

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def of_public(ratings, films):
    return public_audience(Training(Histories.from_ratings(ratings), films), private=False)


def of_private(ratings, films):
    return public_audience(Training(Histories.from_ratings(ratings), films), private=True)


def advantage(vectors, members, strangers):
    """How much better the best unmixed component fits a member's likes than a stranger's."""
    if not vectors.shape[1]:
        return 0
    size = np.linalg.matrix_rank(vectors - vectors.mean(axis=0))
    components = FastICA(size, random_state=0).fit_transform(vectors).T

    def fit(likes):
        likes = likes[likes.any(axis=1) & ~likes.all(axis=1)]
        correlations = np.corrcoef(likes, components)[: len(likes), len(likes) :]
        return np.median(np.abs(correlations).max(axis=1))

    return fit(members) - fit(strangers)


def shipped_advantage(sample, size, audience_of):
    """Of a club of real users, beside others, over the films that five of the club rated."""
    everyone = sample.members.ratings
    drawn = np.random.default_rng(size).permutation(np.flatnonzero(everyone.user_counts > 60))
    club, others = everyone.for_users(drawn[:size]), everyone.for_users(drawn[size : 2 * size + 50])
    model = VisitorModel.fit(audience_of(club, sample.films), sample.films)
    shown = club.film_counts[model.positions] >= MIN_RATERS
    likes = (
        it.matrix(it.stars >= LIKED).toarray()[:, model.positions[shown]] for it in (club, others)
    )
    # The first column is the film's mean, which its page shows too.
    return advantage(model.rows[shown, 1:].astype(float), *likes)


@pytest.mark.parametrize("size", [12, 30, 100])
def test_the_visitors_model_cannot_be_unmixed_into_members(sample, size):
    assert shipped_advantage(sample, size, of_private) <= 0.1


def test_the_attack_works_on_the_factors_of_public_members(sample):
    assert shipped_advantage(sample, 30, of_public) > 0.25


def test_real_users_who_are_enough_to_get_factors_are_safe_too(sample):
    assert 0 != shipped_advantage(sample, 220, of_private) <= 0.1


def test_the_order_of_a_few_hundred_members_ratings_is_not_published():
    dataset = planted(n_users=200)
    audience = of_private(dataset.members.ratings, dataset.films)
    assert (audience.taste.films.shape[1], audience.sequence.nnz) == (16, 0)


def test_a_few_heavy_raters_among_many_light_ones_are_a_small_club():
    heavy = [(user, film, 4) for user in range(10) for film in range(1000)]
    assert public_factors(ratings_of([*heavy, *((user, 0, 4) for user in range(10, 2000))])) == 0


def test_a_clubs_similar_lists_do_not_depend_on_who_gave_which_rating_or_when():
    dataset = planted(n_users=30, n_films=40)
    ratings, rng = dataset.members.ratings, np.random.default_rng(0)
    dealt = [
        (user, film, stars, rng.integers(10**9))
        for film in range(40)
        for user, stars in zip(
            rng.permutation(30), ratings.stars[ratings.films == film], strict=False
        )
    ]

    def scores(ratings, audience_of):
        (block,) = similar_lists(audience_of(ratings, dataset.films), dataset.films)
        return block.others.tolist(), block.scores.tolist()

    shuffled = ratings_of(dealt, 30, 40)
    assert scores(ratings, of_private) == scores(shuffled, of_private)
    assert scores(ratings, of_public) != scores(shuffled, of_public)
