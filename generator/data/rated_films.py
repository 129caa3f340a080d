"""Which film each rating is of, whether the table gives an id or just a title."""

from collections import Counter
from collections.abc import Set

import numpy as np
import pandas as pd

from generator.arrays import Indices
from generator.data.catalogue import Films, film_of, is_code, title_as_id
from generator.data.cells import details_in, year_in
from generator.data.forms import header_key
from generator.data.notes import Notes
from generator.data.table import Column, Table
from generator.data.text import quoted
from generator.data.title_matching import match_titles, with_earlier_ids
from generator.data.titles import parse_title

_DETAILS = ("title", "year", "genres", "imdb", "tmdb")


def identify(
    table: Table, catalogue: Films, earlier_ids: Set[str], notes: Notes
) -> tuple[Column, Films]:
    """The film's id for each row, and the catalogue with any rated film that it lacked."""
    table.limit_names("title")
    by_id = _has_ids(table, catalogue)
    ids = table["film"]
    titles: dict[str, str] = {}
    if not by_id:
        ids, titles = _ids_from_titles(table, catalogue, earlier_ids, notes)
        _refuse_namesakes(table, ids)
    lacking = _details(table, ids, set(ids.values[1:]) - catalogue.keys())
    nameless = sum(by_id and "title" not in cells for cells in lacking.values())
    if catalogue and nameless == len(ids.values) - 1:
        example = quoted(next(iter(catalogue)))
        fault = f"is not in the catalogue, nor is any other. Its ids are like {example}: use those."
        raise table.error(ids.rows(bool), "film", fault)
    if catalogue:
        notes.tally(len(lacking), "Rated films that the catalogue lacks, kept")
    else:
        notes.tally(nameless, "Rated films with no title, shown by their id")
    return ids, catalogue | {
        film_id: film_of(film_id, cells if by_id else cells | {"title": titles[film_id]})
        for film_id, cells in lacking.items()
    }


def identify_in_build(table: Table, catalogue: Films) -> Column:
    """The film's id for each row, where the catalogue is a build's. An unknown film stays as typed.

    Even under `movieId`, a club may go on typing titles as it does in its ratings.
    """
    cells = table["film"].values[1:] if _has_ids(table, catalogue) else []
    ids = {cell for cell in cells if cell in catalogue or is_code(cell)}
    rows, pairs = _pairs(table["film"], table["year"])
    typed = [cell if cell in ids else title_as_id(cell, year_in(year)) for cell, year, _ in pairs]
    titles = Counter(text for text in typed if text not in ids)
    matched = match_titles(titles, catalogue, Notes()) if titles else {}
    return _column([matched.get(text, text) for text in typed], rows)


def _has_ids(table: Table, catalogue: Films) -> bool:
    header, cells = header_key(table.headers["film"]), table["film"].values[1:]
    if header.endswith("id") or "title" in table.columns:
        return True
    if header.endswith(("title", "name")):
        return False
    # Under a header such as "film", only the cells can tell. "300" is also a title.
    known = sum(
        parse_title(cell).title != catalogue[cell].title for cell in catalogue.keys() & cells
    )
    return 2 * known > len(cells) or all(map(is_code, cells))


def _ids_from_titles(
    table: Table, catalogue: Films, earlier_ids: Set[str], notes: Notes
) -> tuple[Column, dict[str, str]]:
    """Each row's film, and each film's best spelling."""
    titles, years = table["film"], table["year"]
    rows, pairs = _pairs(titles, years)
    typed = [title_as_id(title, year_in(year)) for title, year, _ in pairs]
    uses: Counter[str] = Counter()
    for text, (_, _, count) in zip(typed, pairs, strict=True):
        uses[text] += count
    best = match_titles(uses, catalogue, notes)
    film_ids = with_earlier_ids(best, catalogue, earlier_ids)
    ids = _column([film_ids[text] for text in typed], rows)
    return ids, {film_ids[text]: spelling for text, spelling in best.items()}


def _refuse_namesakes(table: Table, ids: Column) -> None:
    """Two films of one title must not be merged where the table itself tells them apart."""
    for role in sorted(table.columns.keys() & {"imdb", "tmdb"}):
        linked: dict[str, object] = {}
        for film_id, cell, _ in _pairs(ids, table[role])[1]:
            link = details_in({role: cell}).get(f"{role}_id")
            if link and linked.setdefault(film_id, link) != link:
                header = table.headers[role]
                fix = f'Add a column of years, or set film_column = "{header}" in nightreel.toml.'
                fault = f"has more than one {quoted(header)}, so it is several films. {fix}"
                raise table.error(ids.rows(film_id.__eq__), "film", fault)


def _details(table: Table, ids: Column, wanted: set[str]) -> dict[str, dict[str, str]]:
    """What the ratings table itself says of some films: in each column, its commonest cell."""
    details: dict[str, dict[str, str]] = {film_id: {} for film_id in wanted}
    for role in table.columns.keys() & _DETAILS:
        pairs = _pairs(ids, table[role])[1]
        for film_id, cell, _ in sorted(pairs, key=lambda pair: (-pair[2], pair[1])):
            if cell and film_id in wanted:
                details[film_id].setdefault(role, cell)
    return details


def _column(cells: list[str], rows: Indices) -> Column:
    codes = {cell: code for code, cell in enumerate(dict.fromkeys(["", *cells]))}
    return Column(list(codes), np.array([codes[cell] for cell in cells], np.int32)[rows])


def _pairs(left: Column, right: Column) -> tuple[Indices, list[tuple[str, str, int]]]:
    """The distinct pairs of cells with how often each occurs, and which of them each row has."""
    width = len(right.values)
    rows, pairs = pd.factorize(left.codes.astype(np.int64) * width + right.codes)
    return rows, [
        (left.values[pair // width], right.values[pair % width], count)
        for pair, count in zip(pairs.tolist(), np.bincount(rows).tolist(), strict=True)
    ]
