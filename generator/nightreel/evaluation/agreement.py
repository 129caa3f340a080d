"""How far the scores in similar lists agree with the Pearson and Jaccard similarity of ratings.

Only films with five raters count, and for Pearson only pairs that five people both rated. On less
the measures are noise, and with private members they could tell who rated what.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nightreel import LIST_LENGTH, MIN_RATERS
from nightreel.domain.dataset import Dataset
from nightreel.domain.privacy import publishable, without_withheld_tags
from nightreel.domain.ratings import Ratings
from nightreel.evaluation.results import Agreement
from nightreel.lists.similar import similar_lists
from nightreel.models.base import Training
from nightreel.models.classic.neighbours import neighbours
from nightreel.models.classic.similarity import Similarity
from nightreel.models.public_audience import public_audience
from nightreel.models.registry import DEFAULT_MODEL, NEIGHBOUR_MODELS
from nightreel.numeric.arrays import Floats, Indices, blocks, rmse
from nightreel.numeric.hashing import uniform
from nightreel.progress import Progress

MOST_FILMS = 5000  # about this many lists are looked at, in a catalogue that has more
FEWEST_PAIRS = 5  # a mean of fewer would be close to one pair's own figure


class Pairs(NamedTuple):
    """Entries of similar lists, as columns."""

    films: Indices
    others: Indices
    scores: Floats


def agreement(
    dataset: Dataset,
    methods: Mapping[str, Training],
    film: int | None,
    private: bool,
    progress: Progress,
) -> list[Agreement]:
    """For each of the methods that has similar lists: overall, and for `film` or the most rated."""
    ratings = dataset.members.histories.ratings
    film = int(ratings.film_counts.argmax()) if film is None else film
    counted = ratings.film_counts >= MIN_RATERS
    sampled = uniform(ratings.film_keys) * counted.sum() < MOST_FILMS
    asked = np.flatnonzero(counted & (sampled | (np.arange(len(counted)) == film)))
    names = [name for name in methods if name in (DEFAULT_MODEL, *NEIGHBOUR_MODELS)]
    if not (names and len(asked) > 1):
        return []

    lists = [
        _lists(name, methods[name], asked, private)
        for name in progress.track(names, "Comparing similar lists")
    ]
    method_names = np.repeat(names, [len(pairs.films) for pairs in lists])
    pairs = Pairs(*map(np.concatenate, zip(*lists, strict=True)))
    measures = _measures(ratings, pairs, asked)

    found = []
    scopes = {None: sampled[pairs.films], dataset.films[film].id: pairs.films == film}
    for film_id, in_scope in scopes.items():
        for name in names:
            for measure, values in measures.items():
                kept = (
                    in_scope & (method_names == name) & counted[pairs.others] & np.isfinite(values)
                )
                if kept.sum() >= FEWEST_PAIRS:
                    figures = _figures(pairs.scores[kept], values[kept])
                    found.append(Agreement(film_id, name, measure, *figures))
    return found


def _lists(name: str, training: Training, asked: Indices, private: bool) -> Pairs:
    if name != DEFAULT_MODEL:
        return Pairs(*neighbours(name, training, asked, LIST_LENGTH, private))
    films = without_withheld_tags(training.films, publishable(training.ratings, private))
    published = similar_lists(public_audience(training, private), films)
    columns = zip(*((rows.films, rows.others, rows.scores) for rows in published), strict=True)
    return Pairs(*map(np.concatenate, columns))


def _measures(ratings: Ratings, pairs: Pairs, asked: Indices) -> dict[str, Floats]:
    """Each measure for each pair. It is NaN where it is not defined, or the film was not asked."""
    stars = csr_array(ratings.matrix(ratings.stars).T)
    similarity = Similarity(stars)
    pearson, jaccard = np.full((2, len(pairs.films)), np.nan)
    for block in blocks(len(asked), 4 * ratings.n_films):
        films = asked[block]
        here = np.isin(pairs.films, films)
        cells = np.searchsorted(films, pairs.films[here]), pairs.others[here]
        shared = similarity.shared(stars[films])
        jaccard[here] = similarity.by("jaccard", stars[films], shared)[cells]
        correlations = similarity.by("pearson", stars[films], shared)[cells]
        pearson[here] = np.where(shared[cells] >= MIN_RATERS, correlations, np.nan)
    return {"pearson": pearson, "jaccard": jaccard}


def _figures(scores: Floats, values: Floats) -> tuple[int, float, float, float | None]:
    error = rmse(scores, values)
    varied = min(np.ptp(scores), np.ptp(values)) > 1e-6
    correlation = float(np.corrcoef(scores, values)[0, 1]) if varied else None
    return len(scores), error**2, error, correlation
