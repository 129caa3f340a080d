"""What the catalogue knows of one film."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

LEADING_CAST = 5


class Film(NamedTuple):
    """A tuple, since a frozen dataclass takes several times as long to make, copy and pickle."""

    id: str
    title: str  # as people say it: "The Matrix", with no year
    year: int | None = None
    other_titles: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    tags: tuple[tuple[str, int], ...] = ()  # each with how many users gave it, commonest first
    imdb_id: str | None = None  # "tt0000417"
    tmdb_id: str | None = None

    # From --metadata, or from the owner's catalogue.
    minutes: int | None = None
    plot: str = ""
    tagline: str = ""
    series: str = ""
    cast: tuple[str, ...] = ()  # in billing order as far as that is known, then by fame
    directors: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    companies: tuple[str, ...] = ()
    language: str = ""  # "French", or "English, French"
    sitelinks: int = 0  # of a well-known new release alone: about how many wikis have a page on it

    @property
    def leading_cast(self) -> tuple[str, ...]:
        return self.cast[:LEADING_CAST]


class Described(Protocol):
    """Anything that knows a film's title, genres and year, and whether it is a new release."""

    @property
    def title(self) -> str: ...
    @property
    def genres(self) -> Sequence[str]: ...
    @property
    def year(self) -> int | None: ...
    @property
    def sitelinks(self) -> int: ...
