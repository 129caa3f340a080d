"""Sparse films x films links: how strongly having rated one film points to another.

Factors see broad tastes. Links see the particular: the sequel, the other film by that director.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import inv
from scipy.sparse import csr_array, diags_array, vstack

from generator.arrays import Floats, Indices, Sparse, blocks, pair_products
from generator.chance import pair_keys, uniform
from generator.data.film import Film
from generator.data.ratings import NO_DATE, Ratings
from generator.models.words import COMMONEST_TERM, subject_words, telling_terms

LINKS_PER_FILM = 200
AUDIENCE_FILMS = 2000  # bounds the one dense films x films array
RARE_WORD = 12  # titles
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
    return _strongest(csr_array(discount @ counts @ discount))


def title_links(films: Sequence[Film]) -> Sparse:
    """Between films whose titles share a rare word, two words or all of them, as in a series.

    One common word is chance: "Iron Man" has nothing to say of "No Man's Land".
    """
    words = telling_terms([subject_words(film.title) for film in films])
    by_word = csr_array(words.T)
    counts = np.diff(by_word.indptr)
    hints = csr_array(diags_array(np.where(counts <= RARE_WORD, 1, 0.5)) @ by_word.sign())

    def links_of(block: Indices) -> Sparse:
        links = csr_array(words[block] @ by_word)
        links = links.multiply((words[block].sign() @ hints >= 1) + (links > 0.99)).tocsr()
        rows, columns = links.tocoo().coords
        links.data = np.where(block[rows] == columns, 0, links.data**2)
        return _strongest(links)

    return csr_array(vstack([links_of(block) for block in blocks(len(films), COMMONEST_TERM)]))


class SharedGenres:
    """Weakens the links between films of different genres. `genres` has a unit row for each."""

    def __init__(self, genres: Floats) -> None:
        self._genres, self._known = genres, genres.sum(axis=1) > 0

    def favour(self, links: Sparse, floor: float, films: Indices | None = None) -> Sparse:
        """In place, down to `floor` of a link's strength; half-way where a film has no genre.

        `films` are those of the rows, where `links` has only some.
        """
        rows, targets = links.tocoo().coords
        sources = rows if films is None else films[rows]
        shared = pair_products(self._genres, self._genres, sources, targets)
        shared[~(self._known[sources] & self._known[targets])] = 0.5
        links.data *= floor + (1 - floor) * shared
        return links


def _strongest(links: Sparse) -> Sparse:
    """Keep about LINKS_PER_FILM in each row, in place."""
    for row in np.flatnonzero(np.diff(links.indptr) > LINKS_PER_FILM):
        values = links.data[links.indptr[row] : links.indptr[row + 1]]
        sizes = np.abs(values)
        values[sizes < np.partition(sizes, -LINKS_PER_FILM)[-LINKS_PER_FILM]] = 0
    links.eliminate_zeros()
    return links
