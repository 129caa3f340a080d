"""Which film each rating is of, whether the table gives an id or just a title."""

import re
from collections import Counter, defaultdict

import numpy as np

from generator.data.catalogue import Films, film_of, title_as_id
from generator.data.cells import year_in
from generator.data.forms import header_key
from generator.data.notes import Notes
from generator.data.table import Column, Table
from generator.data.text import quoted
from generator.data.titles import parse_title

_CODE = re.compile(r"\S*\d\S*")
_DETAILS = ("title", "year", "genres")


def identify(table: Table, catalogue: Films, notes: Notes) -> tuple[Column, Films]:
    """The film's id for each row, and the catalogue with any rated film that it lacked."""
    table.limit_names("title")
    by_id = _has_ids(table, catalogue)
    ids = table["film"] if by_id else _ids_from_titles(table, catalogue, notes)
    added = _describe(table, ids, set(ids.values[1:]) - catalogue.keys(), by_id)
    if catalogue and len(added) == len(ids.values) - 1 and by_id and "title" not in table.columns:
        raise table.error(
            ids.rows(bool),
            "film",
            f"is not in the catalogue, whose ids are like {quoted(next(iter(catalogue)))}, nor is "
            "any other rated film. Use the same ids in both files.",
        )
    if catalogue:
        notes.count(len(added), "Rated films that the catalogue lacks, kept")
    elif by_id:
        untitled = added.keys() - set(ids.where(table["title"].codes > 0).values)
        notes.count(len(untitled), "Rated films with no title, shown by their id")
    return ids, catalogue | added


def _has_ids(table: Table, catalogue: Films) -> bool:
    header, cells = header_key(table.headers["film"]), table["film"].values[1:]
    if header.endswith("id") or "title" in table.columns:
        return True
    if header.endswith(("title", "name")):
        return False
    # Under a header such as "film", only the cells can tell. "300" is also a title.
    like_ids = sum(bool(_CODE.fullmatch(cell)) for cell in cells)
    known = sum(
        cell in catalogue and parse_title(cell)[0] != catalogue[cell].title for cell in cells
    )
    return 2 * max(like_ids, known) > len(cells)


def _ids_from_titles(table: Table, catalogue: Films, notes: Notes) -> Column:
    """A film of the catalogue keeps its id. Any other takes the commonest spelling of its title."""
    titles, years = table["film"], table["year"]
    pairs, rows, counts = np.unique(
        titles.codes.astype(np.int64) * len(years.values) + years.codes,
        return_inverse=True,
        return_counts=True,
    )
    typed = [
        title_as_id(titles.values[title], year_in(years.values[year]))
        for title, year in zip(*np.divmod(pairs, len(years.values)), strict=True)
    ]
    uses: Counter[str] = Counter()
    for text, count in zip(typed, counts.tolist(), strict=True):
        uses[text] += count
    film_ids = _resolve(uses, catalogue)
    notes.count(len(uses) - len(set(film_ids.values())), "Other spellings of a title, merged")
    codes = {film_id: code for code, film_id in enumerate(["", *set(film_ids.values())])}
    return Column(list(codes), np.array([codes[film_ids[text]] for text in typed], np.int32)[rows])


def _resolve(uses: Counter[str], catalogue: Films) -> dict[str, str]:
    """Articles and punctuation count here: Heat is not The Heat, nor Mother Mother!."""
    named: dict[str, list[tuple[int | None, str]]] = defaultdict(list)
    also_named: dict[str, list[tuple[int | None, str]]] = defaultdict(list)
    for film in catalogue.values():
        named[_folded(film.title)].append((film.year, film.id))
        for other in film.other_titles:
            also_named[_folded(other)].append((film.year, film.id))

    film_ids = {}
    parsed = {text: parse_title(text) for text in uses}
    # Titles with a year go first, so that one without can join the only film of its name.
    for text in sorted(uses, key=lambda text: (not parsed[text].year, -uses[text], text)):
        name, year = _folded(parsed[text].title), parsed[text].year
        namesakes = named[name] or also_named[name]
        fitting = [film_id for its_year, film_id in namesakes if its_year == year] or [
            film_id for its_year, film_id in namesakes if None in (year, its_year)
        ]
        own = [film_id for film_id in fitting if film_id not in catalogue]
        if len(fitting) == 1 or (own and (year, own[-1]) in namesakes):
            film_ids[text] = fitting[-1]
        else:
            film_ids[text] = text
            named[name].append((year, text))
    return film_ids


def _folded(title: str) -> str:
    return title.casefold().replace("’", "'")


def _describe(table: Table, ids: Column, lacking: set[str], by_id: bool) -> Films:
    """Films from what the ratings table itself says of them."""
    cells: dict[str, dict[str, str]] = {film_id: {} for film_id in lacking}
    for role in table.columns.keys() & _DETAILS:
        column = table[role]
        pairs, counts = np.unique(
            ids.codes.astype(np.int64) * len(column.values) + column.codes, return_counts=True
        )
        films, values = np.divmod(pairs, len(column.values))
        said = zip(counts.tolist(), (column.values[code] for code in values), films, strict=True)
        for _, value, film in sorted(said):  # the commonest has the last word
            if value and ids.values[film] in lacking:
                cells[ids.values[film]][role] = value
    return {
        film_id: film_of(film_id, row if by_id else row | {"title": film_id})
        for film_id, row in cells.items()
    }
