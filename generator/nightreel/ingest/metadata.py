"""Add plots, cast and crew from The Movies Dataset, whose ids are TMDB's and never ours."""

from collections import defaultdict
from pathlib import Path

from nightreel.domain.film import Film
from nightreel.domain.resolver import Fit, Mention, Resolver, mention_of
from nightreel.errors import NightreelError
from nightreel.ingest.catalogue import (
    Films,
    genres_among,
    genres_in_use,
    with_external_ids,
    with_titles,
)
from nightreel.ingest.film_details import imdb_id_in, with_details, year_in
from nightreel.ingest.sources.contents import metadata_files
from nightreel.ingest.sources.files import DataFile
from nightreel.ingest.tables.columns import EXTERNAL_IDS, TableSpec
from nightreel.ingest.tables.reader import read_table
from nightreel.progress import Notes, Progress

_CHUNK_ROWS = 2**11  # a row of credits.csv takes kilobytes
_NAMING = {
    "film": "id",
    "imdb": "imdbid",
    "title": "title",
    "original": "originaltitle",
    "year": "releasedate",
}
_IDS = TableSpec(_NAMING, ("film",), "id,imdb_id,title,release_date")
_MOVIES = TableSpec(
    _NAMING
    | {"genres": "genres", "minutes": "runtime", "plot": "overview", "tagline": "tagline"}
    | {"series": "belongstocollection", "companies": "productioncompanies"},
    required=("film",),
    example="id,title,overview",
    chunk_rows=_CHUNK_ROWS,
)
_CREDITS = TableSpec(
    {"film": "id", "cast": "cast", "crew": "crew"},
    ("film",),
    "cast,crew,id",
    chunk_rows=_CHUNK_ROWS,
)
_KEYWORDS = TableSpec({"film": "id", "keywords": "keywords"}, ("film", "keywords"), "id,keywords")


def with_metadata(
    films: Films, path: Path, movielens_ids: bool, notes: Notes, progress: Progress
) -> Films:
    """The dataset's own links.csv serves only if our ids are known to be MovieLens's."""
    files = metadata_files(path)
    if files.external_ids and movielens_ids and not any(film.tmdb_id for film in films.values()):
        links = read_table(files.external_ids, EXTERNAL_IDS, Notes())
        films = with_external_ids(films, links, Notes())
    if files.movies and not all(film.tmdb_id for film in films.values()):
        films = _with_tmdb_ids(films, files.movies)

    needed = {film.tmdb_id for film in films.values() if film.tmdb_id}
    parts = ((files.movies, _MOVIES), (files.credits, _CREDITS), (files.keywords, _KEYWORDS))
    details: dict[str | None, dict[str, str]] = defaultdict(dict)
    for file, spec in progress.track([(f, spec) for f, spec in parts if f], "Reading metadata"):
        for tmdb_id, cells in _needed_rows(file, spec, needed, notes).items():
            details[tmdb_id].update(cells)

    genres = genres_in_use(films)
    described = {
        film.id: _described(film, details[film.tmdb_id], genres)
        for film in films.values()
        if film.tmdb_id in details
    }
    if not described:
        raise NightreelError(
            f"{path} describes none of the films. Put a links.csv (movieId,imdbId,tmdbId) beside "
            "the ratings, or give the titles their years."
        )
    notes.append(f"Films with metadata: {len(described):,} of {len(films):,}")
    nameless = sum(not (film.tmdb_id or film.imdb_id or film.year) for film in films.values())
    notes.tally(nameless, "Films that need a year or an IMDb id to get any")
    return films | described


def _needed_rows(
    file: DataFile, spec: TableSpec, needed: set[str], notes: Notes
) -> dict[str, dict[str, str]]:
    """By TMDB's id. A stray line break splits a few rows, leaving a date where the id should be."""
    table = read_table(file, spec, notes, lambda cell: cell in needed or not cell.isdecimal())
    whole = table.where(table["film"].rows(str.isdecimal))
    rows = whole.fullest_rows("film")
    notes.tally(len(table) - len(whole), f"Split rows in {file.name}, skipped")
    notes.tally(len(whole) - len(rows), f"Repeated ids in {file.name}, skipped")
    return rows


def _with_tmdb_ids(films: Films, movies: DataFile) -> Films:
    """For a film that has no link: by IMDb's id, else by its title and year."""
    rows = [
        Mention(
            cells.get("title", ""),
            year_in(cells.get("year", "")),
            (cells["original"],) if cells.get("original") else (),
            imdb_id_in(cells.get("imdb", "")),
            id=cells["film"],
        )
        for cells in read_table(movies, _IDS, Notes(), str.isdecimal).rows()
    ]
    wanted = {
        film.id: mention_of(film)._replace(id="")
        for film in films.values()
        if not film.tmdb_id and (film.imdb_id or film.year)
    }
    matches = Resolver(rows).resolve_all(wanted.values())
    # A close match needs a year to be close to, and a row that no film is linked to already.
    free = {row.id for row in rows if row.year} - {film.tmdb_id for film in films.values()}
    return films | {
        film_id: films[film_id]._replace(tmdb_id=match.sure)
        for film_id, match in zip(wanted, map(matches.__getitem__, wanted.values()), strict=True)
        if match.sure and (match.fit < Fit.CLOSE or match.sure in free)
    }


def _described(film: Film, cells: dict[str, str], genres: set[str]) -> Film:
    """The catalogue's word stands, and the metadata adds no genre to those that it uses."""
    titles = (" ".join(cells.get(role, "").split()) for role in ("title", "original"))
    full = with_details(with_titles(film, titles), cells)
    return full if film.genres else full._replace(genres=genres_among(full.genres, genres))
