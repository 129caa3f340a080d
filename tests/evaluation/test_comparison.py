from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error

from nightreel.domain.ratings import NO_DATE
from nightreel.domain.scale import Scale
from nightreel.domain.splits import after_cutoff, latest_fifth, random_fifth
from nightreel.evaluation.comparison import compare
from nightreel.models import registry
from nightreel.models.classic.baselines import Popular
from nightreel.models.classic.neighbours import neighbours
from nightreel.models.registry import NEIGHBOUR_MODELS
from nightreel.settings import Settings
from tests.factories import changed, planted, ratings_of, training_on

DATASET = planted(n_users=30, n_films=45, per_user=15)
RATINGS = DATASET.members.ratings


def compared(*names, dataset=DATASET, **more):
    return compare(dataset, Settings(), names=names, **more)


def figures(found):
    return [score._replace(seconds=0) for score in found.scores]


def test_the_random_fifth_ignores_the_dates():
    hidden = random_fifth(RATINGS)
    assert set(np.bincount(RATINGS.users[hidden])) == {3}
    assert (hidden & latest_fifth(RATINGS)).sum() < hidden.sum() / 2


def test_the_time_split_hides_the_last_tenth_of_the_dated_and_counts_new_users():
    rows = [(n % 3, n, 5.0, 1000 + n) for n in range(18)] + [(0, 18, 5.0, 2000), (3, 0, 5.0, 2001)]
    ratings = ratings_of([*rows, *((1, n, 3.0, NO_DATE) for n in range(20, 45))])
    assert sorted(ratings.times[after_cutoff(ratings)]) == [2000, 2001]
    found = compared("popular", dataset=changed(DATASET, ratings=ratings))
    assert found.splits[-1] == ("time", 2, 2, 1)


def test_without_dates_only_the_random_split_is_made():
    found = compared("popular", dataset=planted(n_users=10, n_films=45, per_user=15, dated=False))
    assert [split.split for split in found.splits] == ["random"]
    assert found.notes == ["The latest and time splits are left out: the ratings have no dates."]


def test_a_method_sees_neither_hidden_ratings_nor_tags(monkeypatch):
    seen, fit = [], Popular.fit
    monkeypatch.setattr(Popular, "fit", lambda training: seen.append(training) or fit(training))
    films = tuple(film._replace(tags=(("cult", 1),)) for film in DATASET.films)
    compared("popular", dataset=replace(DATASET, films=films))
    for training, split in zip(seen, (latest_fifth, random_fifth, after_cutoff), strict=True):
        assert np.array_equal(training.ratings.times, RATINGS.times[~split(RATINGS)])
        assert not any(film.tags for film in training.films)
        assert training.tuning is training.validation is None


def test_cells_are_empty_for_what_a_method_does_not_predict():
    popular, svm, weighted = compared("popular", "genre-svm", "weighted").scores[:3]
    assert (popular.rmse, popular.mse, popular.liked_f1, svm.rmse) == (None,) * 4
    assert 0 < svm.liked_f1 < 1
    assert weighted.mse == pytest.approx(weighted.rmse**2)


def test_errors_are_on_the_owner_s_scale():
    stars = compared("weighted").scores[0]
    tens = compared("weighted", dataset=changed(DATASET, scale=Scale(1, 10))).scores[0]
    assert (tens.rmse, tens.mse) == pytest.approx((2 * stars.rmse, 4 * stars.mse))
    assert (tens.ndcg, tens.liked_f1) == (stars.ndcg, stars.liked_f1)


def test_options_reach_only_the_model_that_they_are_for():
    names = ("item-knn", "user-knn")
    settings = Settings(model="item-knn", model_options={"neighbours": 1})
    plain, changed = figures(compared(*names)), figures(compare(DATASET, settings, names=names))
    assert plain[0] != changed[0]
    assert plain[1] == changed[1]


def test_the_learning_curve_ends_at_the_score():
    found = compared("deep-autoencoder")
    assert found.curves[-1].holdout_rmse == pytest.approx(found.scores[1].rmse)


def test_a_method_too_large_is_refused_if_named_and_else_left_out(monkeypatch):
    monkeypatch.setattr(registry, "machine_memory", lambda: 100_000)
    monkeypatch.setattr("nightreel.evaluation.comparison.MODELS", ["popular", "autoencoder"])
    found = compared()
    assert {score.model for score in found.scores} == {"popular"}
    assert found.notes[0].startswith("Left out: autoencoder needs about")
    monkeypatch.setattr(Popular, "fit", lambda _: pytest.fail("it started"))
    with pytest.raises(registry.TooLargeError):
        compared("popular", "autoencoder")


def test_agreement_for_a_named_film():
    film, stars = 3, RATINGS.matrix(RATINGS.stars).toarray().T
    training = training_on(RATINGS, DATASET.films)
    _, others, scores = neighbours("genre-knn", training, np.array([film]), 20, private=False)
    pairs = {"pearson": [], "jaccard": []}
    for other, score in zip(others, scores, strict=True):
        both, either = stars[film] * stars[other] > 0, stars[film] + stars[other] > 0
        if RATINGS.film_counts[other] >= 5:
            pairs["jaccard"].append((score, both.sum() / either.sum()))
        if both.sum() >= 5:
            pairs["pearson"].append((score, np.corrcoef(stars[[film, other]][:, both])[0, 1]))

    rows = [row for row in compared("genre-knn", film=film).agreement if row.film_id == "4"]
    assert [row.measure for row in rows] == ["pearson", "jaccard"]
    for row in rows:
        mse = mean_squared_error(*np.array(pairs[row.measure]).T)
        assert row[3:6] == pytest.approx((len(pairs[row.measure]), mse, mse**0.5))


@pytest.mark.parametrize("name", NEIGHBOUR_MODELS)
def test_private_neighbours_owe_nothing_to_films_with_under_five_raters(name):
    rare = (RATINGS.film_counts < 5)[RATINGS.films]
    assert rare.any()
    tagged = [
        film._replace(tags=(("secret", 1),)) if count < 5 else film
        for film, count in zip(DATASET.films, RATINGS.film_counts, strict=True)
    ]
    lists = [
        neighbours(name, training, np.arange(45), 20, private=True)
        for training in (
            training_on(RATINGS, tagged),
            training_on(RATINGS.where(~rare), DATASET.films),
        )
    ]
    assert len(lists[0][0]) > 45
    assert np.array_equal(*lists)


def test_nothing_private_rests_on_under_five_members():
    few = planted(n_users=4, n_films=45, per_user=15)
    assert compared("weighted", dataset=few).scores
    found = compared("weighted", "item-knn", "kmeans", dataset=few, private=True)
    assert found.splits == found.scores == found.elbow == found.agreement == []
    assert len(found.notes) == 3
    assert compared("weighted", private=True).splits[0].hidden_ratings is None
