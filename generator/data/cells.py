"""What the cells of a catalogue or of The Movies Dataset hold: lists, years, minutes and ids."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from generator.data.film import Film

MAX_CAST = 15  # a full cast runs to hundreds, down to the extras

_NOT_GENRES = {"(no genres listed)", "imax", "unknown", "n/a", "none", "-", "\\n"}
_STRING = r"""'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*\""""
_STRINGS = re.compile(_STRING)
_FIELD = re.compile(rf"""['"](job|name)['"]: ?({_STRING})""")
_COMMA = re.compile(r",(?! ?(?:Jr|Sr|Inc|Ltd|LLC|I{2,3})\b)")
_HOURS = re.compile(r"(\d{1,2}) ?(?:h[a-z]*|:) ?(\d{0,2})")


def with_details(film: Film, cells: Mapping[str, str]) -> Film:
    """The film with whatever it lacks and a row's cells, by role, can give."""

    def cell(role: str) -> str:
        return cells.get(role, "")

    return replace(
        film,
        year=film.year or year_in(cell("year")),
        genres=film.genres or genres_in(cell("genres")),
        imdb_id=film.imdb_id or imdb_id_in(cell("imdb")),
        tmdb_id=film.tmdb_id or tmdb_id_in(cell("tmdb")),
        minutes=film.minutes or _minutes_in(cell("minutes")),
        plot=film.plot or _prose(cell("plot")),
        tagline=film.tagline or _prose(cell("tagline")),
        series=film.series or _series_in(cell("series")),
        cast=film.cast or _names_in(cell("cast"))[:MAX_CAST],
        directors=film.directors or _names_in(cell("directors")) or _directors_in(cell("crew")),
        keywords=film.keywords or _names_in(cell("keywords")),
        companies=film.companies or _names_in(cell("companies")),
    )


def year_in(cell: str) -> int | None:
    year = re.search(r"(?<!\d)(18[789]\d|19\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)", cell)
    return int(year[1]) if year else None


def genres_in(cell: str) -> tuple[str, ...]:
    names = (name for name in _names_in(cell) if name.lower() not in _NOT_GENRES)
    return _distinct(part for name in names for part in name.split("/"))


def imdb_id_in(cell: str) -> str | None:
    """A spreadsheet drops the leading zeros, which IMDb's addresses need."""
    digits = re.fullmatch(r"(?:tt|.*/tt)?0*([1-9][0-9]{0,9})(?:\.0|/.*)?", cell, re.IGNORECASE)
    return f"tt{digits[1]:0>7}" if digits else None


def tmdb_id_in(cell: str) -> str | None:
    digits = re.fullmatch(r"([1-9][0-9]{0,9})(?:\.0)?", cell)
    return digits[1] if digits else None


def _minutes_in(cell: str) -> int | None:
    if hours := _HOURS.match(cell):
        return int(hours[1]) * 60 + int(hours[2] or 0) or None
    minutes = re.match(r"\d{1,4}(?!\d)", cell)
    return int(minutes[0]) or None if minutes else None


def _prose(cell: str) -> str:
    text = " ".join(cell.split())
    return "" if re.fullmatch(r"(?i)no (movie )?overview.{0,20}|n/a|-", text) else text


def _series_in(cell: str) -> str:
    return "".join(_names_in(cell)[:1]) if cell.startswith("{") else _prose(cell)


def _names_in(cell: str) -> tuple[str, ...]:
    """A list as people type it, or as Python or JSON prints it, of names or of records."""
    if not cell:
        return ()
    if re.match(r"\[?\{", cell):
        return _distinct(value for key, value in _fields(cell) if key == "name")
    if re.match(r"""\[['"\]]""", cell):
        return _distinct(map(_unquoted, _STRINGS.findall(cell)))
    return _distinct(re.split("[|;\n]", cell) if re.search("[|;\n]", cell) else _COMMA.split(cell))


def _directors_in(crew: str) -> tuple[str, ...]:
    fields = list(_fields(crew))
    jobs = (value for key, value in fields if key == "job")
    names = (value for key, value in fields if key == "name")
    return _distinct(name for job, name in zip(jobs, names, strict=False) if job == "Director")


def _fields(records: str) -> Iterator[tuple[str, str]]:
    """Picking out the fields is many times as fast as `literal_eval` of the whole cell."""
    return ((key, _unquoted(value)) for key, value in _FIELD.findall(records))


def _unquoted(literal: str) -> str:
    if "\\" in literal:
        with suppress(SyntaxError):
            # JSON writes a rare character as two escapes, which UTF-16 joins again.
            halves = str(ast.literal_eval(literal)).encode("utf-16", "surrogatepass")
            return halves.decode("utf-16", "replace")
    return literal[1:-1]


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(name.split()) for name in names))))
