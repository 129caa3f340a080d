"""The gradient descent under both factorisations.

With one side's factors B held still, each row `a` of the other side has a loss of its own:

    sum over its ratings of  weight * (a . b - target)^2  +  a' shared a  +  ridge * |a|^2

A step moves every row along its preconditioned gradient, exactly as far as lowers that loss most.
So there is no learning rate to choose, the loss never rises, and a few epochs are enough.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from generator.arrays import Floats
from generator.errors import NightreelError
from generator.models.sides import Run, Side
from generator.parallel import in_parallel


class Slope(NamedTuple):
    """The loss of a run's rows, where they stand."""

    fixed: Floats  # rows x length x free: the other side's factors, for each rating
    errors: Floats  # rows x length
    half_gradient: Floats  # rows x free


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
        rises, basis = (part.astype(factors.dtype) for part in eigh(typical, floor))

        def step(run: Run) -> float:
            fixed, errors, gradient = self.slope(run, factors)
            damping = 1 + self.side.masses[run.rows, None] * np.maximum(rises, 0)
            direction = (gradient @ basis / damping) @ basis.T
            change = (fixed @ direction[..., None])[..., 0]
            curvature = np.vecdot(run.weights * change, change)
            curvature += np.vecdot(self._pull(run, direction), direction)
            lengths = np.vecdot(gradient, direction) / np.maximum(curvature, 1e-30)
            factors[run.rows, self.free] -= lengths[:, None] * direction
            errors -= lengths[:, None] * change
            return float(np.vdot(run.weights * errors, errors))

        error = sum(in_parallel(step, self.side.runs, ahead=len(self.side.runs)))
        if not np.isfinite(error):
            raise diverged()
        return error

    def slope(self, run: Run, factors: Floats) -> Slope:
        own, fixed = factors[run.rows], self.fixed.take(run.others, axis=0)
        errors = (fixed @ own[..., None])[..., 0] - run.targets
        fixed = fixed[..., self.free]
        of_ratings = ((run.weights * errors)[:, None] @ fixed)[:, 0]
        return Slope(fixed, errors, of_ratings + self._pull(run, own[:, self.free]))

    def _pull(self, run: Run, factors: Floats) -> Floats:
        """Half the gradient of the terms that do not depend on the ratings."""
        return factors @ self.shared + self.ridges[run.rows, None] * factors


def diverged() -> NightreelError:
    return NightreelError("The model diverged: its loss is no longer a finite number.")
