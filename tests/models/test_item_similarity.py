import numpy as np
import pytest
from sklearn.linear_model import Ridge

from nightreel.models import item_similarity
from tests.factories import planted, ratings_of


def test_ease_regresses_each_film_on_the_others():
    ratings = planted(n_films=30, per_user=8).members.ratings
    seen = ratings.matrix(ratings.stars).toarray() > 0
    ones = np.ones(len(ratings))
    ridge = Ridge(item_similarity.ease_regularisation(ratings, ones), fit_intercept=False).fit(
        seen[:, 1:], seen[:, 0]
    )
    into_first = item_similarity.ease_weights(ratings, ones, 30, 30).toarray()[:, 0]
    assert into_first == pytest.approx([0, *ridge.coef_], abs=1e-5)


def test_ease_is_bounded_in_films_and_in_number():
    ratings = planted().members.ratings
    sources, targets = item_similarity.ease_weights(ratings, ratings.stars, 20, 5).tocoo().coords
    assert len(sources) == 20 * 5
    assert ratings.film_counts[[*sources, *targets]].min() == np.sort(ratings.film_counts)[-20]


def test_sequences_point_forward_within_one_history_and_fade():
    ratings = ratings_of([(0, 2, 4, 10), (0, 0, 4, 20), (0, 1, 4, 30), (1, 3, 4, 40)])
    found = item_similarity.sequence_similarity(ratings).toarray()
    assert np.argwhere(found).tolist() == [[0, 1], [2, 0], [2, 1]]
    assert found[2, 0] > found[2, 1]


@pytest.mark.parametrize("time", [0, 1_500_000_000])
def test_without_distinct_dates_there_are_no_sequences(time):
    assert (
        item_similarity.sequence_similarity(
            ratings_of([(0, film, 4, time) for film in range(5)])
        ).nnz
        == 0
    )
