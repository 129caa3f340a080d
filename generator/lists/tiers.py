"""Sort the films into four tiers, from Worst to Best."""

import numpy as np
from scipy.cluster.vq import kmeans, vq

from generator.arrays import Floats, Indices

TIERS = ("Worst", "Average", "Good", "Best")
# At full weight, the votes would make one tier of the famous films, good and bad alike.
TIER_VOTES_WEIGHT = 0.5
TIER_RESTARTS = 10


def tiers_of(weighted: Floats, votes: Indices) -> list[str | None]:
    """Each film's tier, by K-means on its mean rating and the logarithm of its votes.

    The mean is the weighted one, or a lone five-star rating would put a film among the best.
    A film whose rating is NaN has no tier, nor has any if there are too few to fill the tiers.
    """
    tiers = np.full(len(votes), None)
    rated = np.isfinite(weighted)
    points = np.column_stack([weighted[rated], np.log(votes[rated])])
    if len(np.unique(points, axis=0)) >= len(TIERS):
        spread = np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 1)
        points *= [1, TIER_VOTES_WEIGHT] / spread
        # SciPy's K-means spares the nightly build the second that scikit-learn takes to import.
        centres, _ = kmeans(points, len(TIERS), iter=TIER_RESTARTS, rng=0)
        clusters, _ = vq(points, centres[np.argsort(centres[:, 0])])
        tiers[rated] = np.array(TIERS, object)[clusters]
    return list(tiers)
