"""Sparse films x films links: how strongly having rated one film points to another.

Factors see broad tastes. Links see the particular: the sequel, the other film by that director.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import inv
from scipy.sparse import csr_array, diags_array

from generator.arrays import Indices, Sparse
from generator.chance import pair_keys, uniform
from generator.data.ratings import NO_DATE, Ratings

LINKS_PER_FILM = 200
AUDIENCE_FILMS = 2000  # bounds the one dense films x films array
WINDOW = 30  # how many ratings apart two films may be and still count as near
SEQUENCE_RATINGS = 1_000_000  # past this, a sample of the users is enough


def audience_links(ratings: Ratings) -> Sparse:
    """EASE (Steck, 2019) among the most rated films: each one regressed on all the others."""
    counts = ratings.film_counts
    head = np.sort(np.lexsort((ratings.film_keys, -counts))[: min(AUDIENCE_FILMS, len(counts))])
    seen = ratings.matrix(np.ones(len(ratings), np.float32))[:, head]
    together = (seen.T @ seen).toarray()
    together[np.diag_indices_from(together)] += audience_ridge(ratings)
    precision = inv(together, overwrite_a=True, assume_a="pos")
    weights = precision / -np.diag(precision)
    np.fill_diagonal(weights, 0)
    kept = min(LINKS_PER_FILM, len(head))
    columns = np.argpartition(np.abs(weights), -kept, axis=1)[:, -kept:]
    values = np.take_along_axis(weights, columns, axis=1).ravel()
    return csr_array((values, (head.repeat(kept), head[columns].ravel())), (len(counts),) * 2)


def audience_ridge(ratings: Ratings) -> float:
    """The noise in a count of shared raters grows as the root of a typical film's audience."""
    return float(20 * np.sqrt(np.average(ratings.film_counts, weights=ratings.film_counts)))


def sequence_links(ratings: Ratings) -> Sparse:
    """From each film to those that people rated soon after it, discounted for the fame of both."""
    sampled = uniform(ratings.user_keys) < SEQUENCE_RATINGS / max(len(ratings), 1)
    ratings = ratings.where(sampled[ratings.users] & (ratings.times != NO_DATE) & ratings.dated)
    ties = uniform(pair_keys(ratings.user_keys[ratings.users], ratings.film_keys[ratings.films]))
    order = np.lexsort((ties, ratings.times, ratings.users))
    users, films = ratings.users[order], ratings.films[order]

    def next_after(values: Indices, past_the_end: int) -> Indices:
        padded = np.pad(values, (0, WINDOW), constant_values=past_the_end)
        return sliding_window_view(padded, WINDOW)[1:]

    gaps = np.arange(1, WINDOW + 1, dtype=np.float32)
    nearness = (next_after(users, -1) == users[:, None]) / (gaps + 3)
    starts = np.arange(len(films) + 1, dtype=np.int32)
    shape = (len(films), ratings.n_films)
    own = csr_array((np.ones(len(films), np.float32), films, starts), shape)
    later = csr_array((nearness.ravel(), next_after(films, 0).ravel(), WINDOW * starts), shape)
    counts = csr_array(own.T) @ later
    discount = diags_array((ratings.film_counts.astype(np.float32) + 3) ** -0.5)
    return strongest(csr_array(discount @ counts @ discount))


def strongest(links: Sparse) -> Sparse:
    """Keep about LINKS_PER_FILM in each row, in place."""
    for row in np.flatnonzero(np.diff(links.indptr) > LINKS_PER_FILM):
        values = links.data[links.indptr[row] : links.indptr[row + 1]]
        sizes = np.abs(values)
        values[sizes < np.partition(sizes, -LINKS_PER_FILM)[-LINKS_PER_FILM]] = 0
    links.eliminate_zeros()
    return links
