"""Everything that one source holds, in the form that the rest of the build takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from generator.data.film import Film
from generator.data.ratings import Ratings
from generator.data.scale import Scale


@dataclass(frozen=True)
class Origin:
    """Whose data this is, in words fit for a public page: never a path."""

    name: str
    credit: str = ""
    terms: str = ""
    url: str = ""
    redistributable: bool = False  # the terms allow publishing what each user rated


@dataclass(frozen=True)
class Dataset:
    """Users and films are in an order that depends on their ids alone, not on the rows'."""

    user_ids: tuple[str, ...]
    films: tuple[Film, ...]  # the whole catalogue, rated or not
    ratings: Ratings
    scale: Scale
    origin: Origin
    metadata_origin: Origin | None = None
    notes: tuple[str, ...] = ()  # for the summary: each kind of row that was merged or left out


def keys_of(ids: Iterable[str]) -> NDArray[np.uint64]:
    """A hash of each id that is the same on every machine and in every run."""
    digests = b"".join(blake2b(text.encode(), digest_size=8).digest() for text in ids)
    return np.frombuffer(digests, "<u8")
