"""Links between films whose titles are alike, as in a series."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from generator.arrays import Indices, Sparse, blocks
from generator.data.film import Film
from generator.models.links import strongest
from generator.models.traits import SharedGenres, genre_flags, unit_rows
from generator.models.words import COMMONEST_TERM, subject_words, telling_terms

RARE_WORD = 12  # titles
OF_A_KIND = 0.7  # the cosine of their genres, which a drama and a comic drama just reach
ONE_COMMON, ONE_RARE = 2, 3  # what a shared word adds to a tally, so that any two add more


def title_links(films: Sequence[Film], doubtful: float = 0) -> Sparse:
    """Films x films, between titles that share two words or all of them.

    One common word is chance. One rare word mostly is, as in "8 Mile" and "The Green Mile", and
    such a link keeps `doubtful` of its strength. But it keeps all where the word begins both titles
    and the films are of a kind, as in "The Matrix" and "The Matrix Reloaded".
    """
    titles = [subject_words(film.title) for film in films]
    _, first_words = np.unique(["".join(title[:1]) for title in titles], return_inverse=True)
    words, genres = telling_terms(titles), SharedGenres(unit_rows(genre_flags(films)))
    by_word = csr_array(words.T)
    worth = np.where(np.diff(by_word.indptr) <= RARE_WORD, ONE_RARE, ONE_COMMON)
    tallied = csr_array(diags_array(worth.astype(np.float32)) @ by_word.sign())

    def links_of(block: Indices) -> Sparse:
        tallies = csr_array(words[block].sign() @ tallied)
        links = csr_array(words[block] @ by_word)
        for matrix in tallies, links:
            matrix.sort_indices()  # so that their entries line up
        rows, targets = links.tocoo().coords
        sources, rare = block[rows], tallies.data == ONE_RARE
        leading = rare & (first_words[sources] == first_words[targets])
        leading[leading] = genres.between(sources[leading], targets[leading], 1) >= OF_A_KIND
        sure = (tallies.data > ONE_RARE) | (links.data > 0.99) | leading
        links.data *= links.data * np.where(sure, 1, doubtful * rare) * (sources != targets)
        return genres.favour(strongest(links), 0.15, block)

    return csr_array(vstack([links_of(block) for block in blocks(len(films), COMMONEST_TERM)]))
