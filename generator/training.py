"""Fit the model that a build publishes, and measure it on ratings that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np

from generator.chance import uniform
from generator.data.dataset import Dataset
from generator.data.ratings import Ratings
from generator.evaluation.metrics import list_quality, rating_error
from generator.evaluation.splits import inner_holdout, trial_sample, untagged
from generator.models.admission import admit
from generator.models.base import Epoch, Model, Training
from generator.models.options import Given
from generator.models.popular import Popular
from generator.progress import SILENT, Progress

WATCHED_SHARE = 0.25  # of the users: their hidden ratings give the figures, and teach nothing


@dataclass(frozen=True)
class Quality:
    """Hold-out figures; None where there is too little to score. RMSE is in stars."""

    holdout: str  # "latest" or "random"
    holdout_ratings: int
    ndcg: float | None
    popular_ndcg: float | None
    rmse: float | None
    mean_rmse: float | None  # of always predicting the mean rating


@dataclass(frozen=True)
class Trained:
    model: Model
    quality: Quality
    curve: list[Epoch]


def train(name: str, dataset: Dataset, options: Given, progress: Progress = SILENT) -> Trained:
    """Fit twice: a trial with some ratings hidden, which is measured, and then on them all."""
    ratings = dataset.ratings
    hidden = inner_holdout(ratings)
    is_watched = (uniform(ratings.user_keys, seed=2) < WATCHED_SHARE)[ratings.users]
    whole = Training(ratings, dataset.films, options, progress)
    watched = ratings.where(hidden & is_watched)
    trial = replace(
        whole,
        ratings=ratings.where(trial_sample(ratings) & ~hidden),
        films=untagged(dataset.films),
        tuning=ratings.where(hidden & ~is_watched),
        watched=watched,
        curve=[],
    )
    model = admit(name, whole).fit(trial)
    quality = _measure(model, trial, watched)
    return Trained(model.refit(whole), quality, trial.curve)


def _measure(model: Model, trial: Training, watched: Ratings) -> Quality:
    def ndcg(model: Model) -> float | None:
        by_user = list_quality(model.scores, trial.ratings, watched).ndcg
        return float(by_user.mean()) if len(by_user) else None

    mean = trial.ratings.stars.mean()
    return Quality(
        holdout="latest" if trial.ratings.dated else "random",
        holdout_ratings=len(watched),
        ndcg=ndcg(model),
        popular_ndcg=ndcg(Popular.fit(trial)),
        rmse=rating_error(model.stars, watched),
        mean_rmse=rating_error(lambda users, _: np.full(len(users), mean), watched),
    )
