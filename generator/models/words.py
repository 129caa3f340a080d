"""Films as bags of terms: words, tags or names."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from generator.arrays import Sparse
from generator.data.titles import search_words

COMMONEST_TERM = 1000  # documents

_NUMBERING = re.compile(r"\d{1,2}|[ivx]{1,4}|part|vol|movie|film")


def telling_words(text: str) -> list[str]:
    """The words of a title or plot, without those that say nothing of its subject."""
    return [word for word in search_words(text) if word not in ENGLISH_STOP_WORDS]


def title_words(title: str) -> list[str]:
    """Without numbering or plurals, so that "Aliens" and "Alien 3" both come to "alien"."""
    words = telling_words(title.rstrip("²³"))
    return [word.removesuffix("s") for word in words if not _NUMBERING.fullmatch(word)]


def tfidf(documents: Sequence[Iterable[str]]) -> Sparse:
    """Documents x terms, rarer terms weighing more. A row has length 1, or 0 if it is empty."""
    terms = [list(document) for document in documents]
    if not any(terms):
        return csr_array(np.zeros((len(terms), 0), np.float32))
    vectoriser = TfidfVectorizer(analyzer=list, sublinear_tf=True, dtype=np.float32)
    return csr_array(vectoriser.fit_transform(terms))


def telling_terms(documents: Sequence[Iterable[str]]) -> Sparse:
    """`tfidf` without the commonest terms, which say little and would make its products dense."""
    rows = tfidf(documents)
    return rows[:, np.bincount(rows.indices, minlength=rows.shape[1]) <= COMMONEST_TERM]
