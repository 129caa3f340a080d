"""Write the two indexes by which films are found: whole names, and single words."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from generator.data.film import Film
from generator.data.titles import search_key, search_words
from generator.store.insert import insert_rows


def write_search(db: sqlite3.Connection, films: Sequence[Film]) -> None:
    insert_rows(db, "search_keys", sorted({row for film in films for row in _key_rows(film)}))
    db.executemany(
        "insert into film_search (rowid, titles, people, topics, story) values (?, ?, ?, ?, ?)",
        ((position, *_texts(film)) for position, film in enumerate(films)),
    )


def _key_rows(film: Film) -> Iterator[tuple[str, str, str]]:
    names = {
        "title": (film.title,),
        "other title": film.other_titles,
        "person": film.cast + film.directors,
    }
    for kind, spellings in names.items():
        yield from ((search_key(name), kind, film.id) for name in spellings)


def _texts(film: Film) -> tuple[str, str, str, str]:
    titles = [film.title, *film.other_titles]
    # So that "spiderman" finds The Amazing Spider-Man.
    joined = [search_key(word) for title in titles for word in title.split() if not word.isalnum()]
    tags = (tag for tag, _ in film.tags)
    return (
        _spellings([*titles, *joined, str(film.year or "")]),
        _spellings(film.cast + film.directors),
        _spellings([*tags, *film.keywords, *film.genres, *film.companies, film.series]),
        f"{film.tagline} {film.plot}",
    )


def _spellings(names: Iterable[str]) -> str:
    """The names as given and, where FTS5 would split them otherwise, as a query spells them."""
    text = "; ".join(names)
    if text.isascii() and "'" not in text and "&" not in text:
        return text
    return " ".join([text, *search_words(text)])
