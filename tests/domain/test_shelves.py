import numpy as np

from nightreel.domain.film import Film
from nightreel.domain.shelves import Shelves


def shelves(films, votes, members_votes=None, members=12):
    votes = np.array(votes)
    own = np.zeros_like(votes) if members_votes is None else np.array(members_votes)
    return Shelves.decide(films, np.ones(len(films), bool), votes, own, members)


def test_recent_is_the_last_three_years_that_can_fill_a_list():
    years = [2015, 2016, None, 2031, *[2018] * 20]
    found = shelves([Film(str(n), "", year) for n, year in enumerate(years)], [1] * len(years))
    assert found.recent[:5].tolist() == [False, True, False, True, True]
    assert not shelves([Film("1", "")], [1]).recent.any()


def test_a_deep_cut_is_outside_the_500_best_known_and_famous_in_no_other_way():
    films = [Film(str(n), "", fame=40 if n < 500 else 5) for n in range(600)]
    films[510], films[511] = films[510]._replace(fame=90), films[511]._replace(sitelinks=50)
    in_club = [4 if n == 512 else 3 if n == 513 else 0 for n in range(600)]
    found = shelves(films, range(600, 0, -1), in_club)
    assert np.flatnonzero(~found.deep_cut).tolist() == [*range(500), 510, 511, 512]
    assert found.well_known[[0, 510, 511, 512]].all()
    assert not found.well_known[found.deep_cut].any()


def test_a_recent_film_is_a_deep_cut_only_if_it_is_known_not_to_be_famous():
    films = [Film(str(n), "", 2020 if n < 500 else 2026, fame=40) for n in range(530)]
    films[500], films[501] = films[500]._replace(fame=0), films[501]._replace(fame=3)
    films[502] = films[502]._replace(fame=30)  # a blockbuster that few have yet written about
    assert np.flatnonzero(shelves(films, [9] * 500 + [0] * 30).deep_cut).tolist() == [501]
