"""How much each signal counts, learned from ratings that the signals have not seen.

    score = sum over evidence of  weight * asinh(signal / scale)
          + sum over context of   weight * signal

`asinh` gives each kind of evidence diminishing returns, so that agreement between several beats
a great deal of one. There is one set of weights for light raters and one for heavy raters, and
each user gets a mix of the two.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nightreel.domain.ratings import Histories, Ratings
from nightreel.domain.scale import LIKED
from nightreel.models.default.forms import LowRank, Signal
from nightreel.models.default.priors import SCALES
from nightreel.models.default.signals import Signals
from nightreel.numeric.arrays import Floats, Indices, Mask, blocks
from nightreel.numeric.parallel import in_parallel

LIGHT, HEAVY = 10, 300  # ratings
CANDIDATES = 500  # films for each user, of which the blend learns to pick the liked ones


class Examples(NamedTuple):
    """Each user's likeliest films, and which of them they went on to like."""

    values: Floats  # users x candidates x signals, with the evidence squashed
    open_: Mask  # users x candidates: True where the film is not in the user's history
    wanted: Floats  # users x candidates: for a liked film, 1 over the root of how many they liked
    mix: Floats  # users x 2: how far each is a light rater, and how far a heavy one

    @classmethod
    def collect(
        cls, blend: "Blend", signals: Signals, known: Histories, hidden: Ratings, pool: Indices
    ) -> Self | None:
        """The candidates are the likeliest by this `blend`. None if no hidden film was liked."""
        likes = hidden.where(hidden.stars >= LIKED)
        users = np.flatnonzero(likes.user_counts)

        def from_block(block: Indices) -> Examples:
            histories, theirs = known.for_users(users[block]), likes.for_users(users[block])
            folded, counts = signals.fold_in(histories), histories.feedback.user_counts
            is_open = ~histories.feedback.holds(pool)
            promise = np.where(is_open, blend.scores(folded, counts, pool), -np.inf)
            count = min(CANDIDATES, len(pool))
            rows = np.arange(len(block))[:, None]
            chosen = np.argpartition(promise, -count)[:, -count:]
            films, places = np.unique(pool[chosen], return_inverse=True)
            values = np.zeros((len(block), count, len(blend.names)), np.float32)
            for column, name in enumerate(blend.names):
                if name in folded:
                    values[..., column] = folded[name].at(films, SCALES.get(name))[rows, places]
            roots = np.sqrt(theirs.user_counts, dtype=np.float32)
            wanted = theirs.holds(films)[rows, places] / roots[:, None]
            return cls(values, is_open[rows, chosen], wanted, _mix(counts))

        parts = [*in_parallel(from_block, blocks(len(users), len(pool) * 2))]
        return cls.joined(parts) if parts else None

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def loss(self, flat: Floats) -> tuple[float, Floats]:
        """The cross-entropy of a softmax over each user's candidates, and its gradient.

        Each user has a softmax of their own, since a loss pooled over all ratings would mostly
        learn to tell heavy raters from light ones. They count by the root of their likes: more
        likes say more, but a few heavy raters must not decide for everyone.
        """
        weights = (self.mix @ flat.reshape(2, -1)).astype(self.values.dtype)
        scores = np.where(self.open_, (self.values @ weights[..., None])[..., 0], -1e4)
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        errors = chances * self.wanted.sum(axis=1, keepdims=True) - self.wanted
        gradients = (errors.astype(self.values.dtype)[:, None, :] @ self.values)[:, 0]
        loss = -(self.wanted * np.log(chances + 1e-30)).sum(dtype=float)
        return loss, (self.mix.T @ gradients).ravel()


@dataclass(frozen=True)
class Blend:
    names: NDArray[np.str_]  # of the signals
    weights: Floats  # 2 x signals: for light raters, and for heavy raters

    @classmethod
    def with_weights(cls, weights: Mapping[str, float]) -> Self:
        return cls(np.array([*weights]), np.array([[*weights.values()]] * 2, np.float32))

    def trained(self, examples: Examples, stiffness: float) -> Self:
        """Learn to put first, among each user's candidates, the films that they liked.

        The `stiffness` is about how much `wanted` it takes to pull a weight from where it starts.
        """
        from scipy.optimize import minimize  # which scoring alone can spare

        start = self.weights.ravel().astype(float)

        def loss(flat: Floats) -> tuple[float, Floats]:
            (error, gradient), drift = examples.loss(flat), flat - start
            return error + stiffness * float(drift @ drift), gradient + 2 * stiffness * drift

        def bounds(name: str, weight: float) -> tuple[float | None, float | None]:
            if name == "described":  # it would learn that films with no facts are obscure
                return weight, weight
            # Evidence never counts against a film: a reason has to be a reason.
            return 0 if name in SCALES else None, None

        limits = [*map(bounds, np.tile(self.names, 2), start)]
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=limits)
        return replace(self, weights=best.x.reshape(2, -1).astype(np.float32))

    def user_weights(self, counts: Indices) -> dict[str, Floats]:
        """For each signal, its weight for each of some users who have these many ratings."""
        weights = dict(zip(self.names.tolist(), (_mix(counts) @ self.weights).T, strict=True))
        # The hold-out has nobody with next to no ratings. For them, popularity is the best guess.
        weights["popularity"] += 1 / (1 + counts) ** 2
        return weights

    def scores(self, signals: Mapping[str, Signal], counts: Indices, films: Indices) -> Floats:
        """Users x these films."""
        weights = self.user_weights(counts)
        scores = np.zeros((len(counts), len(films)), np.float32)
        context: dict[int, LowRank] = {}  # signals that share their films' matrix are summed first
        for name, signal in signals.items():
            weight = weights[name][:, None]
            if name not in SCALES and isinstance(signal, LowRank):
                others = context[key].users if (key := id(signal.films)) in context else 0
                context[key] = LowRank(weight * signal.users + others, signal.films)
            elif weight.any():
                values = signal.at(films, SCALES[name])
                scores += np.multiply(values, weight, out=values)
        for summed in context.values():
            scores += summed.at(films)
        return scores

    def shares(
        self, signals: Mapping[str, Signal], feedback: Ratings, users: Indices, films: Indices
    ) -> Iterator[tuple[Ratings, Floats]]:
        """For each user in turn, their history, and its entries x their picks: shares of the score.

        The `signals` are those of `feedback`. The picks `(users, films)` are in order of user.
        """
        weights = self.user_weights(feedback.user_counts)
        starts = np.searchsorted(users, range(1, feedback.n_users))
        for user, picks in enumerate(np.split(films, starts)):
            history = feedback.where(np.arange(*feedback.user_starts[user : user + 2]))
            shares = np.zeros((len(history), len(picks)), np.float32)
            for name, scale in SCALES.items():
                if name in signals and (weight := weights[name][user]):
                    parts = signals[name].parts(user, history, picks)
                    # The blend takes the asinh of the total, which shrinks each part in proportion.
                    sizes = np.abs(parts.sum(axis=0)) + 1e-9
                    parts *= weight * np.arcsinh(sizes / scale) / sizes
                    shares += parts
            yield history, shares


def _mix(counts: Indices) -> Floats:
    heavy = (np.log((counts + 1) / LIGHT) / np.log(HEAVY / LIGHT)).clip(0, 1)
    return np.array([1 - heavy, heavy], np.float32).T
