"""How good a club's lists are, beside "most liked in the club" and EASE.

    python benchmarks/club.py exports/ [--background ml-32m.zip] [--members private] [--learn]

Each seed draws a club of twelve from the exports, and hides the newest fifth of each member's
ratings, or a random fifth. Each method is scored on all films, on the recent ones, and on the deep
cuts. EASE is given the best of its settings in hindsight, with or without the background's ratings.
Then one more person joins each club, to show how many of their 20 films the others keep.

`--learn` prints a club's weights for `models/default/priors.py`, from other draws that lack
everyone's newest fifth. It adds the row `blind`: each member by weights learned from the others.
"""

import argparse
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
import peers
from scipy import sparse
from sources import load

from nightreel import LIST_LENGTH
from nightreel.domain.dataset import Dataset, Members
from nightreel.domain.privacy import FEWEST_WITNESSES, shared_histories
from nightreel.domain.published_films import PublishedFilms
from nightreel.domain.ratings import Ratings
from nightreel.domain.scale import LIKED
from nightreel.domain.shelves import BEST_KNOWN, Shelves
from nightreel.domain.splits import latest_fifth
from nightreel.evaluation.metrics import DISCOUNTS, ranked_scores
from nightreel.evaluation.validation import train
from nightreel.ingest.load import NO_BACKGROUND, load_dataset
from nightreel.ingest.options import ReadOptions
from nightreel.ingest.sources.locate import locate
from nightreel.ingest.wikidata.built_in import BuiltInFacts
from nightreel.lists.calibration import LATELY
from nightreel.lists.ranker import Ranker
from nightreel.models.base import Training
from nightreel.models.default.blend import Blend, Examples
from nightreel.models.default.model import Nightreel
from nightreel.models.default.priors import prior_weights
from nightreel.models.features import last_times, rating_ages
from nightreel.numeric.arrays import top
from nightreel.numeric.parallel import one_blas_thread
from nightreel.progress import SILENT
from nightreel.store.background_cache import Learned

SEEDS, LEARNING_SEEDS = range(1, 31), range(11, 17)
EASE_RIDGES = (30, 120, 500)
PARTS = ("ratings", "watched", "watchlists", "perhaps_seen")


class Club(NamedTuple):
    protocol: str
    people: np.ndarray  # the members' places among all the exports
    training: Training  # with private members, only what three of them share
    dataset: Dataset  # with the members' own histories, from which their lists are made
    shelves: Shelves
    hidden: Ratings  # over the site's films, and then those that it lacks
    years: np.ndarray  # of those films


class Clubs:
    """Draws clubs from a folder of exports."""

    def __init__(self, exports: Path, background: Path | None, size: int) -> None:
        self.size, self.learned = size, None
        if background:
            # A cache that earlier code left would measure that code.
            with TemporaryDirectory() as empty, patch.dict(os.environ, NIGHTREEL_CACHE=empty):
                self.learned = Learned.load(locate(str(background), SILENT), "", SILENT)
        self.known = self.learned.films() if self.learned else NO_BACKGROUND
        source = locate(str(exports), SILENT)
        self.everyone = load_dataset(
            source, None, ReadOptions(), SILENT, self.known, facts=BuiltInFacts()
        )

    def draw(
        self, seed: int, private: bool, earlier: bool = False, newcomers: int = 0
    ) -> Iterator[Club]:
        """`earlier` draws from the exports as they were before each person's newest fifth."""
        everyone, films = self.everyone.members, self.everyone.films
        everyone = before_the_newest_fifth(everyone) if earlier else everyone
        arrivals = np.random.default_rng(seed).permutation(len(everyone.ids))
        people = np.sort(arrivals[: self.size + newcomers])
        parts = {name: getattr(everyone, name).for_users(people) for name in PARTS}
        ratings, ids = parts["ratings"], tuple(everyone.ids[person] for person in people)
        offered = np.isin([film.id for film in films], self.known.offered)
        offered |= [film.sitelinks > 0 for film in films]
        for protocol, times in ("latest", ratings.times), ("random", 0 * ratings.times):
            mask = latest_fifth(replace(ratings, times=times), 100 + seed)
            known = parts | {"ratings": ratings.where(~mask)}
            witnesses = replace(everyone, **known).histories.feedback.film_counts
            public = offered | (witnesses >= (FEWEST_WITNESSES if private else 1))
            on_site = public | (witnesses > 0)
            order = np.lexsort((~public, ~on_site))
            kept = on_site[order]
            known = {name: reordered(part, order).for_films(kept) for name, part in known.items()}
            members = replace(everyone, ids=ids, **known)
            listed = tuple(films[place] for place in order[: on_site.sum()])
            dataset = Dataset(listed, members, private_films=int(on_site.sum() - public.sum()))
            dataset, others = (
                self.learned.joined(dataset, self.known) if self.learned else (dataset, None)
            )
            histories = shared_histories(members.histories) if private else members.histories
            training = Training(
                histories, listed, background=others, private_films=dataset.private_films
            )
            shelves = PublishedFilms.decide(dataset, private).shelves
            hidden = reordered(ratings.where(mask), order)
            years = np.array([films[place].year or 0 for place in order])
            yield Club(protocol, people, training, dataset, shelves, hidden, years)


def before_the_newest_fifth(members: Members) -> Members:
    ratings = members.ratings.where(~latest_fifth(members.ratings))
    last = last_times(ratings)
    watched, wanted = (
        part.where(part.times <= last[part.users]) for part in (members.watched, members.watchlists)
    )
    return replace(members, ratings=ratings, watched=watched, watchlists=wanted)


def reordered(ratings: Ratings, order: np.ndarray) -> Ratings:
    films = np.argsort(order).astype(np.int32)[ratings.films]
    moved = replace(ratings, films=films, film_keys=ratings.film_keys[order])
    return moved.where(np.lexsort((films, ratings.users)))


def measure(club: Club, scores: np.ndarray) -> dict[str, float]:
    """From members x the site's films. A liked film that the site lacks counts as missed."""
    histories, size = club.dataset.members.histories, len(club.dataset.films)
    is_open = ~histories.feedback.holds(np.arange(size)) & club.dataset.listable
    liked = club.hidden.where(club.hidden.stars >= LIKED).holds(np.arange(len(club.years)))
    is_recent = club.years >= club.years[:size][club.shelves.recent].min(initial=10_000)
    is_deep = np.pad(club.shelves.deep_cut, (0, len(club.years) - size), constant_values=True)
    figures = {}
    for name, kind in ("recent", is_recent), ("deep cuts", is_deep), ("all", club.years >= 0):
        users, ranks, films = top(np.where(is_open & kind[:size], scores, -np.inf))
        gains = np.bincount(users, liked[users, films] * DISCOUNTS[ranks - 1], len(liked))
        likes = liked[:, kind].sum(axis=1)
        ndcg = gains / DISCOUNTS.cumsum()[likes.clip(1, LIST_LENGTH) - 1]
        figures[name] = ndcg[likes > 0].mean() if likes.any() else np.nan
    best_known = np.argsort(-club.training.viewers)[:BEST_KNOWN]
    lately = histories.ratings.where(rating_ages(histories.ratings) < LATELY)
    own = np.bincount(lately.users, is_recent[lately.films], len(liked))
    picked = np.bincount(users, is_recent[films], len(liked))
    gaps = abs(picked / LIST_LENGTH - own / lately.user_counts.clip(1))
    return figures | {"recency gap": gaps.mean(), "famous picks": np.isin(films, best_known).mean()}


def rivals(club: Club, background: Dataset | None) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each one's name, setting and scores. They learn from all that the members have seen."""
    seen = club.dataset.members.histories.seen
    yield "most liked", "", np.tile(seen.film_sums(seen.stars >= LIKED), (seen.n_users, 1))
    pools = {"alone": seen.matrix(seen.stars)}
    if background:
        ratings, places = (
            background.members.ratings,
            {f.id: n for n, f in enumerate(background.films)},
        )
        columns = np.array([places.get(film.id, -1) for film in club.training.films])
        theirs = ratings.matrix(ratings.stars)[:, columns] * (columns >= 0)
        pools["pooled"] = sparse.vstack([pools["alone"], theirs])
    for (name, stars), ridge in product(pools.items(), EASE_RIDGES):
        yield "EASE", f"{name} {ridge}", peers.ease(stars, 2, ridge)(np.arange(seen.n_users))


def learn(clubs: Clubs) -> tuple[Blend, list[Blend]]:
    """From everyone, and for each person from everyone else."""
    parts, people = [], []
    for seed, private in product(LEARNING_SEEDS, (False, True)):
        for club in clubs.draw(seed, private, earlier=True):
            training, priors = club.training, prior_weights(club.training)
            hidden = club.hidden.for_films(np.arange(len(club.years)) < len(training.films))
            signals = Nightreel.fit(replace(training, tuning=hidden.emptied())).signals
            blend = Blend.with_weights(priors)
            parts.append(
                Examples.collect(
                    blend, signals, club.dataset.members.histories, hidden, training.pool
                )
            )
            people += [*club.people[hidden.where(hidden.stars >= LIKED).user_counts > 0]]
    # One set of weights for light and heavy raters alike, which owes nothing to today's.
    examples = Examples.joined(parts)._replace(mix=np.full((len(people), 2), 0.5))
    start = Blend.with_weights(dict.fromkeys(priors, 0) | {"described": priors["described"]})

    def without(person: int) -> Blend:
        others = np.not_equal(people, person)
        return start.trained(Examples._make(part[others] for part in examples), len(people) / 200)

    return without(-1), [*map(without, range(len(clubs.everyone.members.ids)))]


def own_scores(club: Club, blind: Sequence[Blend]) -> Iterator[tuple[str, str, np.ndarray]]:
    model, histories = train(Nightreel, club.training).model, club.dataset.members.histories
    ranker, pool = Ranker.for_members(model, club.training, club.dataset), club.training.pool
    yield "Nightreel", "", ranked_scores(model, ranker, pool, histories)
    unmixed = replace(ranker, calibration=None)
    yield "without the mix", "", ranked_scores(model, unmixed, pool, histories)
    if blind:
        rows = [
            ranked_scores(replace(model, blend=blind[person]), ranker, pool, histories.for_users(n))
            for n, person in zip(np.arange(len(histories))[:, None], club.people, strict=True)
        ]
        yield "blind", "", np.vstack(rows)


def films_kept(clubs: Clubs, seed: int, private: bool) -> float:
    """How many of their top list a club's members keep, on average, when one more joins."""

    def picks(newcomers: int) -> set[tuple[int, str]]:
        club = next(clubs.draw(seed, private, newcomers=newcomers))
        _, _, scores = next(own_scores(club, ()))
        users, _, films = top(scores)
        return {*zip(club.people[users], (club.dataset.films[n].id for n in films), strict=True)}

    return len(picks(0) & picks(1)) / clubs.size


def report(clubs: Clubs, background: Dataset | None, private: bool, blind: Sequence[Blend]) -> None:
    rows = [
        {"protocol": club.protocol, "method": method, "setting": setting} | measure(club, scores)
        for seed in SEEDS
        for club in clubs.draw(seed, private)
        for method, setting, scores in (*own_scores(club, blind), *rivals(club, background))
    ]
    means = pd.DataFrame(rows).groupby(["protocol", "method", "setting"]).mean()
    print(means.groupby(["protocol", "method"]).max().round(3).to_string())
    if clubs.size < len(clubs.everyone.members.ids):
        kept = [films_kept(clubs, seed, private) for seed in SEEDS]
        print(f"Films kept when one more joins: {np.mean(kept):.1f}, and {min(kept):.1f} at worst")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path)
    parser.add_argument("--background", type=Path)
    parser.add_argument("--members", choices=["friends", "private"], default="friends")
    parser.add_argument("--size", type=int, default=12)
    parser.add_argument("--learn", action="store_true")
    args = parser.parse_args()
    with one_blas_thread():
        clubs, blind = Clubs(args.exports, args.background, args.size), []
        if args.learn:
            blend, blind = learn(clubs)
            print(pd.Series(blend.weights.mean(axis=0), blend.names).round(2).to_string())
        report(clubs, args.background and load(args.background), args.members == "private", blind)


if __name__ == "__main__":
    main()
