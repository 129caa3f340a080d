"""One model serves every size of site, and a club's accuracy needs each of its signals."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from nightreel.domain.film import Film
from nightreel.domain.privacy import shared_histories
from nightreel.domain.ratings import Histories
from nightreel.evaluation.metrics import list_quality, ranked_scores
from nightreel.evaluation.validation import train
from nightreel.ingest.load import load_dataset
from nightreel.ingest.options import ReadOptions
from nightreel.ingest.sources.locate import locate
from nightreel.ingest.wikidata.built_in import BuiltInFacts
from nightreel.lists.ranker import Ranker
from nightreel.models.background import BackgroundModel
from nightreel.models.base import Training
from nightreel.models.default.model import Nightreel
from nightreel.models.default.priors import PRIORS, prior_weights
from nightreel.models.features import YEAR
from nightreel.numeric.arrays import top
from nightreel.progress import SILENT
from tests.factories import planted, ratings_of, scored, training_on
from tests.models.catalogues import described


def ranked(training, histories):
    model = train(Nightreel, training).model
    return ranked_scores(model, Ranker.for_members(model, training), training.pool, histories)


def films_kept(after, films, background=None, learned=lambda histories: histories):
    """How many of their 20 the others keep, on average, when the last of these people joins."""
    before = after.for_users(np.arange(len(after) - 1))
    lists = [
        top(ranked(Training(learned(fit), films, background=background), before))[2].reshape(-1, 20)
        for fit in (before, after)
    ]
    return np.mean([len({*old} & {*new}) for old, new in zip(*lists, strict=True)])


@pytest.mark.parametrize("size", [30, 99, 100])
def test_users_keep_their_lists_when_one_more_joins(sample, size):
    ratings = sample.members.ratings.for_users(np.arange(size + 1))
    films = [film for film, seen in zip(sample.films, ratings.film_counts, strict=True) if seen]
    after = Histories.from_ratings(ratings.for_films(ratings.film_counts > 0))
    assert films_kept(after, films) >= 18


def test_so_do_the_members_of_a_small_club_with_a_background(sample):
    ratings, films = sample.members.ratings, sample.films
    others = ratings.for_users(np.arange(20, ratings.n_users))
    background, kept = BackgroundModel.fit(others, films, SILENT)
    ratings, films = ratings.for_films(others.film_counts > 0), [films[film] for film in kept]
    for size in 5, 7, 12:
        club = Histories.from_ratings(ratings.for_users(np.arange(size + 1)))
        assert films_kept(club, films, background) >= 18
        assert films_kept(club, films, background, shared_histories) >= 18


@pytest.mark.parametrize("with_background", [False, True])
def test_no_prior_jumps_at_any_size(with_background):
    others = planted()
    background, _ = BackgroundModel.fit(others.members.ratings, others.films, SILENT)
    ratings = ratings_of([(user, 0, 4) for user in range(1000)])
    sites = (ratings.for_users(np.arange(size)) for size in range(1, 1001))
    priors = [
        [*prior_weights(training_on(site, (), background=with_background and background)).values()]
        for site in sites
    ]
    assert max(np.abs(np.subtract(*step)).max() for step in pairwise(priors)) < 0.02
    club = [prior[with_background] for prior in PRIORS.values()]
    assert priors[0] == pytest.approx(club, abs=0.01)
    assert priors[-1] == pytest.approx([prior.crowd for prior in PRIORS.values()], abs=0.02)


@pytest.mark.parametrize("signal", ["audience", "together", "liked", "talked about"])
def test_a_small_clubs_signals_give_way_only_for_the_films_that_its_background_has(signal):
    others, club = planted(n_users=600), planted(n_users=12, seed=1).members.ratings
    background, _ = BackgroundModel.fit(others.members.ratings, others.films, SILENT)
    films = np.arange(len(others.films))
    is_known = films % 2 == 0

    def values(background):
        training = training_on(club, others.films, background=background)
        return Nightreel.fit(training).signals.fold_in(training.histories)[signal].at(films)

    alone, joined = values(None), values(background.for_films(np.where(is_known, films, -1)))
    assert joined[:, ~is_known] == pytest.approx(alone[:, ~is_known], abs=1e-6)
    assert 0 < abs(joined[:, is_known]).sum() < 0.1 * abs(alone[:, is_known]).sum()


YEARS = np.repeat(np.arange(2013, 2023), 60)
IS_A_HIT = np.arange(len(YEARS)) % 4 == 0
# The films that a member goes on to like, if their latest rating is from the end of this year.
NEXT_LIKES = {
    "fresh": lambda year: np.isin(YEARS, [year - 1, year]),
    # Only the members who stopped before the last year have unreleased films to be misled by.
    "unreleased": lambda year: np.isin(YEARS, [year - 1, year]) & IS_A_HIT & (year < 2022),
    "talked about": lambda year: np.isin(YEARS, [year, year + 1]) & IS_A_HIT,
}


@pytest.mark.parametrize("signal", NEXT_LIKES)
def test_a_clubs_accuracy_needs_each_signal_of_time(signal):
    """Each of twelve has seen most of the hits that were out by their date, and a few others."""
    rng, known, hidden = np.random.default_rng(0), [], []
    for user, year in enumerate([2020, 2021, 2022, 2022] * 3):
        seen = (rng.random(len(YEARS)) < np.where(IS_A_HIT, 0.6, 0.05)) & (year >= YEARS)
        known += [(user, film, 4.5, int((year - 1969) * YEAR)) for film in np.flatnonzero(seen)]
        hidden += [(user, film, 4.5) for film in np.flatnonzero(NEXT_LIKES[signal](year) & ~seen)]
    films = [Film(str(n), f"F{n}", int(year)) for n, year in enumerate(YEARS)]
    known, hidden = (ratings_of(rows, n_films=len(films)) for rows in (known, hidden))
    model = Nightreel.fit(training_on(known, films))

    def ndcg(weights):
        scores = scored(replace(model, blend=replace(model.blend, weights=weights)), known).values
        return list_quality(lambda users: scores[users], known, hidden).ndcg.mean()

    weights = model.blend.weights
    assert ndcg(weights) > ndcg(weights * (model.blend.names != signal)) + 0.03


def test_recent_films_rise_for_those_who_keep_up_and_fall_for_those_who_do_not():
    films = [Film(str(n), f"F{n}", int(year)) for n, year in enumerate(YEARS)]
    is_recent = YEARS > 2019
    new, old = np.flatnonzero(is_recent)[:90], np.flatnonzero(~is_recent)[:90]
    # Both have seen the same films, so only the order can tell them apart.
    orders = [*old, *new], [*new, *old]
    known = [(n, film, 4, time) for n in (0, 1) for time, film in enumerate(orders[n], 10**9)]
    known = ratings_of(known, n_films=len(films))
    model = Nightreel.fit(training_on(known, films))
    alone = replace(model.blend, weights=model.blend.weights * (model.blend.names == "keeping up"))
    scores = scored(replace(model, blend=alone), known).values
    leads = scores[:, is_recent].mean(axis=1) - scores[:, ~is_recent].mean(axis=1)
    assert leads[0] > 0 > leads[1]


def test_a_film_that_only_one_private_member_has_moves_nobody_elses_scores():
    dataset = described(planted(n_users=12, n_films=60))
    old = dataset.members.ratings
    rows = [*zip(old.users, old.films, old.stars, old.times, strict=True)]
    secret = dataset.films[0]._replace(id="secret", year=2030, genres=("Comedy", "Secret"))

    def others_scores(*more):
        ratings = ratings_of(
            [*rows, *((0, 60, 5, 2 * 10**9) for _ in more)], n_films=60 + len(more)
        )
        own = Histories.from_ratings(ratings)
        training = Training(shared_histories(own), [*dataset.films, *more], private_films=len(more))
        return ranked(training, own)[1:, :60]

    assert others_scores(secret) == pytest.approx(others_scores(), abs=2e-3)


def test_a_film_does_not_sink_for_want_of_facts():
    source = locate("sample", SILENT)
    sample = load_dataset(source, None, ReadOptions(), SILENT, facts=BuiltInFacts())
    ratings = sample.members.ratings.for_users(np.arange(40))
    films = [film for film, seen in zip(sample.films, ratings.film_counts, strict=True) if seen]
    histories = Histories.from_ratings(ratings.for_films(ratings.film_counts > 0))
    is_bare = np.arange(len(films)) % 4 == 0
    bare = [Film(*film[:5]) if is_bare[n] else film for n, film in enumerate(films)]
    assert np.mean([bool(film.directors) for film in films]) > 0.5
    shares = [
        is_bare[top(ranked(Training(histories, catalogue), histories))[2]].mean()
        for catalogue in (films, bare)
    ]
    assert shares[1] == pytest.approx(shares[0], rel=0.3)
