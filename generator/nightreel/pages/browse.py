"""Plain indexes, through which every film and public user can be reached without a script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from nightreel.domain.titles import search_words
from nightreel.pages.assets import File
from nightreel.pages.cards import SQL, ListedFilm
from nightreel.pages.context import Site

T = TypeVar("T")

PAGE_LENGTH = 1000
OTHER_LETTERS = "other"


class Index(NamedTuple):
    label: str
    page: str
    entries: Sequence[object]


def browse_pages(site: Site) -> Iterator[File]:
    letters = [
        index
        for letter, films in _by_letter(site).items()
        for index in _paged("#" if letter == OTHER_LETTERS else letter.upper(), letter, films)
    ]
    for index in letters:
        yield site.page(index.page, "browse-films.html", index=index, others=letters)
    if site.lists_users:
        users = _paged("Users", "users", site.db.execute(SQL["users"]).fetchall())
        for index in users:
            yield site.page(index.page, "browse-users.html", index=index, others=users)
    yield site.page("browse.html", "browse.html", letters=letters)
    yield site.page("search.html", "search.html", letters=letters)


def _by_letter(site: Site) -> dict[str, list[ListedFilm]]:
    words = {film: " ".join(search_words(film.title)) for film in site.films.values()}
    letters = defaultdict(list)
    for film in sorted(words, key=lambda film: (words[film], film.year or 0, film.position)):
        initial = words[film][:1]
        letters[initial if "a" <= initial <= "z" else OTHER_LETTERS].append(film)
    return letters


def _paged(label: str, stem: str, entries: Sequence[T]) -> list[Index]:
    return [
        Index(
            label if n == 1 else f"{label} {n}",
            f"browse/{stem}.html" if n == 1 else f"browse/{stem}-{n}.html",
            entries[start : start + PAGE_LENGTH],
        )
        for n, start in enumerate(range(0, len(entries), PAGE_LENGTH), 1)
    ]
