import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.lists.charts import TIERS, chart_of, tiers_of


def chart(*films):
    """The chart of films that are each given as a list of their ratings."""
    places = np.repeat(np.arange(len(films)), [len(ratings) for ratings in films])
    return chart_of(places, np.concatenate(films).astype(float), len(films))


def test_the_weighted_rating_follows_its_formula():
    found = chart([5], [4] * 2, [3] * 3, [2] * 4, [4] * 9, [])
    assert (found.enough_votes, found.overall_mean) == pytest.approx((5, 3.6))
    assert found.weighted[[0, 4]] == pytest.approx([5 / 6 + 5 / 6 * 3.6, 9 / 14 * 4 + 5 / 14 * 3.6])
    assert np.isnan(found.weighted[5])


def test_a_lone_five_follows_the_films_with_enough_votes_and_the_unrated_come_last():
    assert chart([], [5], [2, 2], [3, 3], [1]).ranks().tolist() == [5, 3, 2, 1, 4]


def test_m_is_at_least_two():
    assert chart([5], [4], [3]).enough_votes == 2


def test_tiers_find_four_planted_groups():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(4), [20, 90, 40, 10])
    weighted = np.array([2.0, 3.0, 3.6, 4.3])[groups] + rng.normal(0, 0.05, len(groups))
    votes = np.array([8, 3, 20, 200])[groups] + rng.integers(0, 2, len(groups))
    assert tiers_of(weighted, votes) == [TIERS[group] for group in groups]


@given(st.lists(st.lists(st.integers(1, 5), max_size=8), min_size=1, max_size=30))
def test_every_rated_film_has_a_tier_or_none_has(films):
    found = chart(*films)
    tiers = np.array(tiers_of(found.weighted, found.votes))
    placed = np.isin(tiers, TIERS)
    assert not placed.any() or placed.tolist() == (found.votes > 0).tolist()
    means = [found.weighted[tiers == tier].mean() for tier in TIERS if tier in tiers]
    assert means == sorted(means) or means == pytest.approx(sorted(means))
