"""Pick the best few of each row of scores."""

import numpy as np

from generator import LIST_LENGTH
from generator.arrays import Floats, Indices


def top(scores: Floats, count: int = LIST_LENGTH) -> tuple[Indices, Indices, Indices]:
    """The row, rank (from 1) and column of each row's best scores, in that order.

    Minus infinity marks what may not be listed. Of equal scores the earlier column wins.
    """
    width = scores.shape[1]
    # The maxima of `count` parts of a row are `count` of its scores, so nothing below the least
    # of them can be listed. With more parts than that the bar is closer, and only a few pass it.
    parts = min(width, 16 * count)
    maxima = scores[:, : width - width % parts].reshape(len(scores), -1, parts).max(axis=1)
    place = max(parts - count, 0)
    bar = np.maximum(np.partition(maxima, place, axis=1)[:, place], np.finfo(scores.dtype).min)

    rows, columns = np.divmod(np.flatnonzero(scores >= bar[:, None]), width)
    order = np.lexsort((-scores[rows, columns], rows))
    rows, columns = rows[order], columns[order]
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
    listed = ranks <= count
    return rows[listed], ranks[listed], columns[listed]
