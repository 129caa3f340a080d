"""Films as sets of terms: words, tags or names."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from generator.arrays import Sparse
from generator.data.titles import search_words

COMMONEST_TERM = 1000  # documents

_FILLER = re.compile(
    "a|an|the|and|or|but|not|no|of|in|into|on|at|to|for|from|with|by|about|as|is|are|was|be|it"
    "|its|this|that|i|me|my|you|your|we|us|our|he|him|his|she|her|they|their|who|what|when|how"
    r"|\d{1,2}|[ivx]{1,4}|part|vol|movie|film"
)


def subject_words(text: str) -> list[str]:
    """Without filler, numbering or plurals: "Aliens" and "The Alien 3" both come to "alien"."""
    words = search_words(text.rstrip("²³"))
    return [word.removesuffix("s") for word in words if not _FILLER.fullmatch(word)]


def telling_terms(documents: Sequence[Iterable[str]]) -> Sparse:
    """Documents x terms, each term weighed by its rarity, in rows of length 1.

    The commonest terms are then left out: they say little, and would make products dense.
    scikit-learn could do this, but importing it would add a tenth to a small build.
    """
    numbers: dict[str, int] = {}
    sets = [{numbers.setdefault(term, len(numbers)) for term in terms} for terms in documents]
    rows = np.repeat(np.arange(len(sets)), [len(terms) for terms in sets])
    columns = np.array([term for terms in sets for term in terms], int)
    counts = np.bincount(columns)[columns]
    weights = 1 + np.log((1 + len(sets)) / (1 + counts))
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    kept = counts <= COMMONEST_TERM
    entries = (weights[kept].astype(np.float32), (rows[kept], columns[kept]))
    return csr_array(entries, shape=(len(sets), len(numbers)))
