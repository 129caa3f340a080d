"""The mix of a member's picks, and the order of a story's parts."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightreel.domain.film import Film
from nightreel.domain.ratings import Histories
from nightreel.lists.calibration import Calibration, latest_films
from nightreel.lists.forecasts import quantised
from nightreel.lists.ranker import Ranker
from nightreel.models.base import Scores
from nightreel.models.default.model import Nightreel
from nightreel.numeric.arrays import top
from tests.factories import ratings_of, training_on

FILMS = np.arange(1200)
RECENT = FILMS % 4 == 0
PLAIN = [Film(str(n), f"F{n}", 2024 + n % 3 if RECENT[n] else 1990) for n in FILMS]
OTHERS = [(user, film, 4, 1) for user in (1, 2) for film in FILMS]
OTHERS += [(user, film, 4, 1) for user in (3, 4) for film in range(500)]  # the best known


def ranking(history, films=PLAIN):
    """From scores to user 0's picks. Their `history` has the oldest film first."""
    own = [(0, film, 4, time) for time, film in enumerate(history, 1)]
    training = training_on(ratings_of([*own, *OTHERS]), films)
    ranker, own = Ranker.for_members(Nightreel, training), training.histories.for_users(FILMS[:1])

    def picks(values, count=20, among=FILMS):
        scores = Scores(np.float32(values)[None], np.full((1, len(FILMS)), 4, np.float32))
        return ranker.rank(scores, FILMS, own.feedback, [among], count, own)

    return picks


def noise(seed=0):
    return np.random.default_rng(seed).random(len(FILMS), np.float32)


@pytest.mark.parametrize("lately", [0, 20, 57, 100])
@pytest.mark.parametrize("bias", [-0.1, 0.1])
def test_the_share_of_recent_picks_is_that_of_the_last_hundred(lately, bias):
    new, old = FILMS[RECENT], FILMS[~RECENT]
    long_ago = new[100:200] if lately < 50 else old[100:200]
    picks = ranking([*long_ago, *new[:lately], *old[: 100 - lately]])(noise() + bias * RECENT)
    assert RECENT[picks.films].mean() == pytest.approx(lately / 100, abs=0.1)


@pytest.mark.parametrize(("watched_at", "share"), [(500, 0.5), (2000, 0)])
def test_films_marked_as_watched_count_only_after_the_last_rating(watched_at, share):
    rated = [(0, film, 4, 1) for film in [*FILMS[RECENT][:50], *FILMS[~RECENT][:49]]]
    ratings = ratings_of([*rated, (0, 1199, 4, 1000)])
    watched = ratings_of([(0, n, 3.5, watched_at) for n in FILMS[~RECENT][100:400]], n_films=1200)
    assert RECENT[latest_films(Histories.from_ratings(ratings, watched)).films].mean() == share


def test_only_the_films_that_enter_or_leave_the_top_list_move():
    values = noise() - 0.1 * RECENT
    values[[*FILMS[RECENT][:25], *FILMS[~RECENT][:75]]] = -1
    picks = ranking([*FILMS[RECENT][:25], *FILMS[~RECENT][:75]])(values)
    assert RECENT[picks.films].tolist() == [False] * 15 + [True] * 5
    assert picks.scores[:15].tolist() == np.sort(values)[::-1][:15].tolist()


def test_a_much_worse_film_is_not_picked_for_the_mix():
    assert not RECENT[ranking(FILMS[RECENT][:100])(noise() - 3 * RECENT).films].any()


def test_one_rating_does_not_decide_the_mix():
    values = noise()
    values[4] = -1
    assert 0 < RECENT[ranking([4])(values + 0.01 * RECENT).films].mean() < 0.7


@pytest.mark.parametrize("lead", [0, 1])
def test_someone_who_watches_obscure_films_gets_fewer_famous_ones(lead):
    values = noise() + 0.1 * (FILMS < 500) + lead * (FILMS < 100)
    shares = [(ranking(seen)(values).films < 500).mean() for seen in (FILMS[:40], FILMS[-40:])]
    assert shares[0] == 1
    assert shares[1] < 0.7


@pytest.mark.parametrize(
    "shared", [{"directors": ("Hong Sang-soo",)}, {"series": "Zatoichi"}, {"title": "Spider-Man"}]
)
def test_no_list_is_filled_by_one_director_or_series(shared):
    theirs = (FILMS > 1160) & ~RECENT
    films = [film._replace(**shared) if theirs[n] else film for n, film in enumerate(PLAIN)]
    values = noise() + 5 * theirs
    picks = ranking([1], films)(values).films
    assert picks[theirs[picks]].tolist() == np.argsort(-values)[:4].tolist()
    assert theirs[picks[0]]


@given(st.integers(0, 10**6), st.integers(1, 60), st.integers(30, 400))
def test_any_scores_give_at_most_four_of_a_group_and_keep_the_best_first(seed, crowd, size):
    rng, nothing = np.random.default_rng(seed), np.zeros(size + 20, bool)
    groups = np.append(rng.integers(0, crowd, size), 100 + np.arange(20))
    values, films = rng.normal(size=(1, size + 20)), np.arange(size + 20)
    values[0, size:] += 3
    calibration = Calibration(nothing, nothing, groups[None])
    seen = Histories.from_ratings(ratings_of([(0, 0, 4)], n_films=size + 20))
    _, _, picks = top(calibration.adjusted(values, films, ~nothing[None], seen))
    assert max(Counter(groups[picks]).values()) <= 4
    assert picks[0] == values.argmax()


@pytest.mark.parametrize("seed", range(3))
def test_all_of_a_members_lists_are_in_one_order(seed):
    films = [film._replace(directors=(str(n % 25),)) for n, film in enumerate(PLAIN)]
    picks, values = ranking(FILMS[RECENT][-60:], films), noise(seed)
    whole = picks(values, len(FILMS))
    assert (np.diff(whole.scores) <= 0).all()
    assert picks(values).films.tolist() == whole.films[:20].tolist()
    assert picks(values).films.tolist() != np.argsort(-values)[:20].tolist()
    odd = picks(values, among=FILMS[1::2]).films
    assert odd.tolist() == whole.films[whole.films % 2 == 1][:20].tolist()


def story(*seen, offered=None):
    """The ranks of three parts, of which the later score higher, and their appeal to a group."""
    titles = {1: "The Apu Story", 2: "The Apu Story: Part II", 3: "The Apu Story: Part III"}
    films = [film._replace(title=titles.get(n, film.title)) for n, film in enumerate(PLAIN)]
    training = training_on(ratings_of([*((0, n, 4, 1) for n in (*seen, 9)), *OTHERS]), films)
    ranker, own = Ranker.for_members(Nightreel, training), training.histories.for_users(FILMS[:1])
    ranker = ranker if offered is None else replace(ranker, offered=offered)
    values = noise()
    values[1:4] = 2, 3, 4
    scores = Scores(values[None], np.full((1, len(FILMS)), 4, np.float32))
    picks = ranker.rank(scores, FILMS, own.feedback, [FILMS], len(FILMS), own).films.tolist()
    scores, allowed = ranker.adjusted(scores, FILMS, own.feedback, own)
    appeal = quantised(FILMS[:1], scores, own, allowed, ranker.rules).appeal[0]
    assert (np.diff(appeal[picks].astype(int)) <= 0).all()
    return [picks.index(part) + 1 for part in titles if part in picks]


def test_a_later_part_never_comes_before_an_unseen_earlier_one():
    first, second, third = story()
    assert first < second < third <= 20
    second, third = story(1)
    assert second < third <= 3


def test_the_parts_after_one_that_cannot_be_offered_end_the_list():
    assert story(offered=FILMS != 1) == [1197, 1198]
