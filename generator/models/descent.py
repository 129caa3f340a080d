"""The gradient descent under both factorisations.

With one side's factors B held still, each row `a` of the other side has a loss of its own:

    sum over its ratings of  weight * (a . b - target)^2  +  a' shared a  +  ridge * |a|^2

A step moves every row along its preconditioned gradient, exactly as far as lowers that loss most.
So there is no learning rate to choose, the loss never rises, and a few epochs are enough.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from generator.arrays import Floats, Indices
from generator.data.ratings import Ratings
from generator.errors import NightreelError
from generator.parallel import in_parallel

RUN_RATINGS = 8192  # few enough that their factors stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Side:
    """The ratings as rows, one for each user or one for each film."""

    starts: Indices  # where each row's entries begin
    others: Indices  # each entry's film in a user's row, or its user in a film's row
    weights: Floats
    targets: Floats

    @classmethod
    def both(cls, ratings: Ratings, weights: Floats, targets: Floats) -> tuple[Self, Self]:
        """The users' side and the films' side."""
        places = np.arange(len(ratings), dtype=np.int32)
        shape = (ratings.n_users, ratings.n_films)
        by_film = csr_array((places, ratings.films, ratings.user_starts), shape=shape).tocsc()
        return (
            cls(ratings.user_starts, ratings.films, weights, targets),
            cls(by_film.indptr, by_film.indices, weights[by_film.data], targets[by_film.data]),
        )

    @cached_property
    def masses(self) -> Floats:
        """The total weight of each row."""
        return _row_sums(self.weights, self.starts)

    @cached_property
    def runs(self) -> list[slice]:
        """Consecutive rows with about RUN_RATINGS entries between them."""
        rows = len(self.starts) - 1
        cuts = np.searchsorted(self.starts, np.arange(RUN_RATINGS, self.starts[-1], RUN_RATINGS))
        return [slice(*ends) for ends in pairwise(np.unique([0, *cuts, rows]).tolist())]


@dataclass(frozen=True, eq=False)
class Objective:
    """The loss of one side's factors while the other side's are held still."""

    side: Side
    fixed: Floats  # others x k
    shared: Floats  # free x free
    ridges: Floats  # one for each row
    free: slice = field(default_factory=lambda: slice(None))  # the columns that are learned

    def descend(self, factors: Floats, other_masses: Floats) -> float:
        """Step `factors` in place. Returns the weighted squared error that is left."""
        # A row's curvature is about `shared + ridge + mass * typical`. One basis makes that
        # diagonal for every mass, so that no row needs a solve of its own.
        shares = other_masses / max(other_masses.sum(), 1e-12)
        typical = (self.fixed[:, self.free].T * shares) @ self.fixed[:, self.free]
        floor = self.shared + self.ridges.mean() * np.eye(len(self.shared))
        if not (np.isfinite(typical).all() and np.isfinite(floor).all()):
            raise diverged()
        slopes, basis = (part.astype(factors.dtype) for part in eigh(typical, floor))

        def step(rows: slice) -> float:
            run = _Run(self, rows)
            errors = run.errors(factors[rows])
            gradient = run.half_gradient(factors[rows], errors)
            damping = 1 + self.side.masses[rows, None] * np.maximum(slopes, 0)
            direction = (gradient @ basis / damping) @ basis.T
            change = run.change(direction)
            curvature = _row_sums(run.weights * change**2, run.starts)
            curvature += np.vecdot(run.pull(direction), direction)
            lengths = np.vecdot(gradient, direction) / np.maximum(curvature, 1e-30)
            factors[rows, self.free] -= lengths[:, None] * direction
            errors -= np.repeat(lengths, run.counts) * change
            return float(run.weights @ errors**2)

        error = sum(in_parallel(step, self.side.runs))
        if not np.isfinite(error):
            raise diverged()
        return error

    def gradient(self, factors: Floats) -> Floats:
        """The gradient that `descend` follows, for all rows at once."""
        run = _Run(self, slice(0, len(factors)))
        return 2 * run.half_gradient(factors, run.errors(factors))


class _Run:
    """Some consecutive rows of an objective, with their ratings' fixed factors gathered once."""

    def __init__(self, objective: Objective, rows: slice) -> None:
        starts = objective.side.starts[rows.start : rows.stop + 1]
        entries = slice(starts[0], starts[-1])
        others = objective.side.others[entries]
        self.starts = starts - starts[0]
        self.counts = np.diff(starts)
        self.weights = objective.side.weights[entries]
        self.targets = objective.side.targets[entries]
        self.free = objective.free
        self.fixed = objective.fixed.take(others, axis=0)
        self.shared = objective.shared
        self.ridges = objective.ridges[rows, None]

    def errors(self, factors: Floats) -> Floats:
        predictions: Floats = np.vecdot(np.repeat(factors, self.counts, axis=0), self.fixed)
        return predictions - self.targets

    def change(self, move: Floats) -> Floats:
        """What a move of the free columns adds to each prediction."""
        change: Floats = np.vecdot(np.repeat(move, self.counts, axis=0), self.fixed[:, self.free])
        return change

    def pull(self, factors: Floats) -> Floats:
        """Half the gradient of the terms that do not depend on the ratings."""
        return factors @ self.shared + self.ridges * factors

    def half_gradient(self, factors: Floats, errors: Floats) -> Floats:
        places = np.arange(len(errors), dtype=self.starts.dtype)
        shape = (len(factors), len(errors))
        spread = csr_array((self.weights * errors, places, self.starts), shape=shape)
        gradient: Floats = (spread @ self.fixed)[:, self.free] + self.pull(factors[:, self.free])
        return gradient


def diverged() -> NightreelError:
    return NightreelError("The model diverged: its loss is no longer a finite number.")


def _row_sums(values: Floats, starts: Indices) -> Floats:
    sums = np.zeros(len(starts) - 1, values.dtype)
    filled = np.diff(starts) > 0
    sums[filled] = np.add.reduceat(values, starts[:-1][filled])
    return sums
