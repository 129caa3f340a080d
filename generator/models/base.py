"""The one interface that every recommender has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from generator.arrays import Floats, Indices
from generator.data.film import Film
from generator.data.ratings import Ratings
from generator.progress import SILENT, Progress

NO_FILM = -1


class Epoch(NamedTuple):
    """One point of a training curve. RMSE is in stars, and None where the part predicts none."""

    part: str
    epoch: int
    loss: float
    train_rmse: float | None = None
    holdout_rmse: float | None = None


@dataclass(frozen=True)
class Training:
    """What a model is fitted on, and where it reports."""

    ratings: Ratings
    films: Sequence[Film]
    options: Mapping[str, str | float] = field(default_factory=dict)  # the owner's, for this model
    progress: Progress = SILENT
    # Ratings held out of `ratings`, on which a model may choose its settings.
    tuning: Ratings | None = None
    # Ratings that only the curve may look at: a model neither learns from them nor stops by them.
    watched: Ratings | None = None
    curve: list[Epoch] = field(default_factory=list)  # a model that has epochs appends to it


class Model(ABC):
    """A fitted recommender.

    Each is a dataclass of arrays, sparse matrices, numbers, strings and more such dataclasses,
    which is what lets `packing` store any of them without pickle.
    """

    @classmethod
    @abstractmethod
    def fit(cls, training: Training) -> Self: ...

    def refit(self, training: Training) -> Self:
        """The same model on more ratings, with any settings that this one chose on `tuning`."""
        return self.fit(training)

    @abstractmethod
    def scores(self, users: Indices) -> Floats:
        """A new users x films array, finite, higher for a better film. Rated films are in it."""

    def stars(self, users: Indices, films: Indices) -> Floats | None:
        """The predicted stars of each (user, film) pair, or None if this model predicts none."""
        return None

    def because(self, user: int, films: Indices) -> Indices | None:
        """For each film, the film that `user` liked that adds most to its score, or NO_FILM.

        None if this model gives no reasons.
        """
        return None
