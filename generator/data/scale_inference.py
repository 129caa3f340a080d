"""The scale that a table's ratings are most likely on."""

import numpy as np

from generator.arrays import Floats, Indices
from generator.data.scale import Scale

USUAL_TOPS = (1, 5, 10, 20, 100)
BULK = 0.75  # people rate high, so on a true scale far fewer than this lie in its lower half
MANY = 1000  # ratings, among which the top of a scale is sure to be used
COMMON = 0.05  # the share of ratings from which a value is no slip of the finger


def infer_scale(values: Floats, counts: Indices) -> Scale:
    """Go by the bulk of the ratings, so that one 45 among half-stars is a stray, not a scale."""
    shares = counts / counts.sum()
    high = _well_used_top(values, shares) if counts.sum() >= MANY else None
    if high is None:
        holding = (top for top in USUAL_TOPS if shares[abs(values) <= top].sum() >= BULK)
        high = next(holding, USUAL_TOPS[-1])
    within = values[abs(values) <= high]
    reach = float(np.ceil(abs(within).max(initial=0)))
    # A scale about zero reaches as far down as up. A -1 beside 1 to 5 is a mark for "unrated".
    if counts[values < 0].sum() > 1 and within.min(initial=0) < -reach / 3:
        return Scale(-reach, reach)
    lowest = values[values >= 0].min(initial=high)
    if high <= 1 or high > 10 or lowest < 0.5:
        return Scale(0.0, float(high))
    halves = high <= 5 and (values[values <= high] % 1 != 0).any()
    return Scale(0.5 if halves or lowest < 1 else 1.0, float(high))


def _well_used_top(values: Floats, shares: Floats) -> int | None:
    """The top of an unusual scale, such as 4 or 7: the highest value, common and next to others."""
    top = values.max()
    joined = ((values >= top - 1) & (values < top)).any()
    common = shares[values == top].sum() >= COMMON
    return int(top) if top % 1 == 0 and top > 0 and joined and common else None
