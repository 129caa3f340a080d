"""`hybrid`: what other users rated, tempered by what a film is."""

from dataclasses import dataclass
from typing import Self

from nightreel.domain.ratings import Ratings
from nightreel.models.base import Scores, Training
from nightreel.models.classic.autoencoder import DeepAutoencoder
from nightreel.models.classic.common import Classic, tie_breaks
from nightreel.models.classic.kd_tree import KdTree

NETWORK_SHARE, TREE_SHARE = 0.7, 0.3


@dataclass(frozen=True)
class Hybrid(Classic):
    """stars = 0.7 deep-autoencoder + 0.3 kd-tree, and films are ranked by it.

    A weighted hybrid (Burke 2002). Each part has its default options, and does for a user or film
    with no ratings what it does alone.
    """

    network: DeepAutoencoder
    tree: KdTree

    @classmethod
    def memory(cls, training: Training) -> int:
        return max(DeepAutoencoder.memory(training), KdTree.memory(training))

    @classmethod
    def fit(cls, training: Training) -> Self:
        ties = tie_breaks(training.ratings)
        return cls(ties, DeepAutoencoder.fit(training), KdTree.fit(training))

    def score_all(self, ratings: Ratings) -> Scores:
        network, tree = self.network.score_all(ratings), self.tree.score_all(ratings)
        stars = NETWORK_SHARE * network.values + TREE_SHARE * tree.values
        return Scores(stars, stars)
