"""What a comparison finds. `store/comparison.sql` has a table for each kind of row."""

from dataclasses import dataclass, field
from typing import NamedTuple

SPLITS = {
    "latest": "Each user's newest fifth",
    "random": "A random fifth of each user's ratings",
    "time": "Everything after the 0.90 quantile of time",
}


class Split(NamedTuple):
    split: str
    hidden_ratings: int | None
    users: int
    new_users: int


class Score(NamedTuple):
    split: str
    model: str
    ndcg: float | None
    ndcg_margin: float | None
    recall: float | None
    recall_margin: float | None
    coverage: float
    rmse: float | None
    mse: float | None
    liked_accuracy: float | None
    liked_precision: float | None
    liked_recall: float | None
    liked_f1: float | None
    seconds: float


class CurvePoint(NamedTuple):
    model: str
    epoch: int
    train_rmse: float
    holdout_rmse: float


class ElbowPoint(NamedTuple):
    clusters: int
    inertia: float
    chosen: bool


class Agreement(NamedTuple):
    film_id: str | None
    model: str
    measure: str
    pairs: int
    mse: float
    rmse: float
    correlation: float | None


@dataclass
class Comparison:
    splits: list[Split] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    curves: list[CurvePoint] = field(default_factory=list)
    elbow: list[ElbowPoint] = field(default_factory=list)
    agreement: list[Agreement] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was left out, and why
