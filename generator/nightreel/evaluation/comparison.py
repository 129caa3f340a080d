"""Fit each method on the same ratings, and score it on the same hidden ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from nightreel import MIN_RATERS
from nightreel.domain.dataset import Dataset
from nightreel.domain.ratings import Ratings
from nightreel.domain.scale import LIKED, TOP_STARS
from nightreel.domain.splits import after_cutoff, latest_fifth, random_fifth, untagged
from nightreel.evaluation.agreement import agreement
from nightreel.evaluation.metrics import mean_and_margin, model_list_quality
from nightreel.evaluation.results import Comparison, CurvePoint, ElbowPoint, Score, Split
from nightreel.models.background import BackgroundModel
from nightreel.models.base import Scores, Training, score_pairs
from nightreel.models.registry import MODELS, TooLargeError, checked_model, model_named
from nightreel.numeric.arrays import Floats, Mask, rmse
from nightreel.progress import SILENT, Progress
from nightreel.settings import Settings

CURVES_SPLIT = "random"  # the one that all data allows


def compare(
    dataset: Dataset,
    settings: Settings,
    progress: Progress = SILENT,
    background: BackgroundModel | None = None,
    *,
    names: Sequence[str] = (),
    film: int | None = None,
    only: str | None = None,
    private: bool = False,
) -> Comparison:
    """Compare the named methods, or else all that fit in memory.

    `film` is the one whose similar lists are looked at, by default the most rated. `only` names
    the one part of the result that is wanted, to spare the work of the others. With `private`, it
    is fit to publish: nothing in it rests on fewer than five members.
    """
    found = Comparison()
    methods = _runnable(dataset, settings, background, names, found.notes)
    if only != "agreement":
        _score(dataset, methods, private, progress, found)
    if only in (None, "agreement"):
        found.agreement = agreement(dataset, methods, film, private, progress)
    return found


def _runnable(
    dataset: Dataset,
    settings: Settings,
    background: BackgroundModel | None,
    names: Sequence[str],
    notes: list[str],
) -> dict[str, Training]:
    """All are checked before any starts. Only one that was not asked for by name is passed over."""
    methods = {}
    for name in names or MODELS:
        histories, options = dataset.members.histories, settings.options_for(name)
        training = Training(histories, dataset.films, options, background=background)
        try:
            checked_model(name, training)
            methods[name] = training
        except TooLargeError as error:
            if names:
                raise
            notes.append(f"Left out: {error}")
    return methods


def _score(
    dataset: Dataset,
    methods: Mapping[str, Training],
    private: bool,
    progress: Progress,
    found: Comparison,
) -> None:
    films = untagged(dataset.films)
    histories = dataset.members.histories
    for split, mask in _splits(histories.ratings, found.notes):
        known, hidden = histories.without(mask), histories.ratings.where(mask)
        if len(np.unique(hidden.users[hidden.stars >= LIKED])) < (MIN_RATERS if private else 1):
            found.notes.append(f"The {split} split is left out: it hides too few users' likes.")
            continue
        users = hidden.user_counts > 0
        new_users = users & (known.ratings.user_counts == 0)
        # From the number of ratings, a reader could work out the counts that are withheld.
        size = None if private else len(hidden)
        found.splits.append(Split(split, size, int(users.sum()), int(new_users.sum())))
        for name in progress.track(methods, f"Comparing on the {split} split"):
            training = replace(methods[name], histories=known, films=films, curve=[])
            _run(name, split, training, hidden, dataset.members.scale.star, found)


def _splits(ratings: Ratings, notes: list[str]) -> Iterator[tuple[str, Mask]]:
    if ratings.dated:
        yield "latest", latest_fifth(ratings)
    yield "random", random_fifth(ratings)
    if ratings.dated:
        yield "time", after_cutoff(ratings)
    else:
        notes.append("The latest and time splits are left out: the ratings have no dates.")


def _run(
    name: str, split: str, training: Training, hidden: Ratings, star: float, found: Comparison
) -> None:
    """Add one method's figures on one split to `found`. `star` is one on the owner's scale."""
    # Imported here, since a build that compares nothing can do without their libraries.
    from nightreel.models.classic.autoencoder import Autoencoder
    from nightreel.models.classic.kmeans import Clusters, elbow

    kind = model_named(name)
    if split == CURVES_SPLIT and issubclass(kind, Autoencoder):
        training = replace(training, validation=hidden)
    started = perf_counter()
    model = kind.fit(training)
    lists = model_list_quality(model, training, hidden)
    seconds = perf_counter() - started
    predicted = score_pairs(model, training.histories, hidden.users, hidden.films)
    ndcg, recall = mean_and_margin(lists.ndcg), mean_and_margin(lists.recall)
    coverage = lists.distinct_films / hidden.n_films
    errors = prediction_quality(predicted, hidden.stars, star)
    found.scores.append(Score._make((split, name, *ndcg, *recall, coverage, *errors, seconds)))
    for _, epoch, _, train_rmse, holdout_rmse in training.curve:
        if train_rmse is not None and holdout_rmse is not None:
            found.curves.append(CurvePoint(name, epoch, star * train_rmse, star * holdout_rmse))
    if split == CURVES_SPLIT and isinstance(model, Clusters):
        chosen, inertias = elbow(model.inertias), (star**2 * model.inertias).tolist()
        found.elbow = [ElbowPoint(k, total, k == chosen) for k, total in enumerate(inertias, 1)]


def prediction_quality(predicted: Scores, actual: Floats, star: float) -> list[float | None]:
    """RMSE and MSE on the owner's scale; then the accuracy, precision, recall and F1 of "liked"."""
    errors: list[float | None] = [None, None]
    called, liked = predicted.liked, actual >= LIKED
    if predicted.stars is not None:
        error = star * rmse(predicted.stars.clip(0, TOP_STARS), actual)
        errors, called = [error, error**2], predicted.stars >= LIKED
    if called is None:
        return [None] * 6
    *shares, _ = precision_recall_fscore_support(liked, called, average="binary", zero_division=0)
    return [*errors, float(np.mean(called == liked)), *shares]
